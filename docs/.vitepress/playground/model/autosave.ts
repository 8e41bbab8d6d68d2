// The graph outlives a reload. Its sketch is kept for the tab alone, and its files, which do not fit there, in IndexedDB.
import * as files from 'idb-keyval';
import { originalOf, specOf } from './assets.js';
import type { AssetSpec, Sketch } from './sketch.js';

const KEY = 'framepipe-playground';
/** Keeping a file copies it. */
const MAX_FILE_BYTES = 2 ** 28;
/** A tab that closes cannot delete its files, so a later visit does. */
const MAX_AGE = 24 * 3600 * 1000;

interface Saved {
  readonly sketch: Sketch;
  /** For each asset of the user's own, a stream's URL or the key of a file. */
  readonly originals: Readonly<Record<string, { url?: string; key?: string }>>;
}

/** It opens on first use. */
const store = files.createStore(KEY, 'files');

/** Of the files that are kept for this tab. A key begins with the time at which it was made. */
let keys = new Map<File, string>();

/** It rejects if the browser refuses the storage, or the room. */
export async function save(sketch: Sketch): Promise<void> {
  const before = keys;
  keys = new Map();
  const originals: Record<string, Saved['originals'][string]> = {};
  for (const [name, spec] of Object.entries(sketch.assets)) {
    const original = originalOf(spec);
    if (typeof original === 'string') originals[name] = { url: original };
    else if (original && original.size <= MAX_FILE_BYTES) {
      const key = keys.get(original) ?? before.get(original) ?? `${Date.now()} ${Math.random()}`;
      keys.set(original, (originals[name] = { key }).key);
    }
  }
  sessionStorage.setItem(KEY, JSON.stringify({ sketch, originals } satisfies Saved));
  await Promise.all([
    ...[...keys].map(([file, key]) => before.has(file) || files.set(key, file, store)),
    ...[...before].map(([file, key]) => keys.has(file) || files.del(key, store)),
  ]);
}

/** What this tab last saved. A file that could not be kept has no original. */
export async function recall(): Promise<Sketch | undefined> {
  const saved = JSON.parse(sessionStorage.getItem(KEY) ?? 'null') as Saved | null;
  for (const [name, spec] of Object.entries(saved?.sketch.assets ?? {}))
    await restore(spec, saved!.originals[name] ?? {}).catch(() => {});
  deleteOld().catch(() => {});
  return saved?.sketch;
}

async function restore(spec: AssetSpec, { url, key }: Saved['originals'][string]): Promise<void> {
  const file = key ? await files.get<File>(key, store) : undefined;
  if (file) keys.set(file, key!);
  const original = file ?? url;
  if (original && 'file' in spec) specOf(original, spec);
}

async function deleteOld(): Promise<void> {
  const isOld = (key: string): boolean =>
    Date.now() - parseInt(key) > MAX_AGE && ![...keys.values()].includes(key);
  await files.delMany((await files.keys<string>(store)).filter(isOld), store);
}
