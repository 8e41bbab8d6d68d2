import { watch } from 'vue';
import { notice } from '../../theme/notices.js';
import { originalOf, titleOf } from './assets.js';
import { recall, save } from './autosave.js';
import { FILTERS } from './examples.js';
import { readLink } from './link.js';
import { STARTER, trialOf, withStandIns, type AssetSpec, type Sketch } from './sketch.js';
import { transport } from './transport.js';
import { bench } from './workbench.js';

type AskConsent = (sketch: Sketch) => Promise<Sketch | undefined>;

let visit: Promise<void> | undefined;

/** Opens what the address asks for. Failing that, the graph stays, or the last one or the starter is opened. */
export async function arrive(askConsent: AskConsent): Promise<void> {
  const { hash, search, pathname } = location;
  // The address would be out of date after the first edit.
  history.replaceState(history.state, '', pathname);
  const isEmpty = (): boolean => !bench.shown.value && location.pathname === pathname;
  try {
    await (visit ??= beginVisit());
    const shared = await readLink(hash);
    const asked = shared ? await askConsent(shared) : trialIn(search);
    if (asked) await bench.load(asked);
  } finally {
    if (isEmpty()) await reopen().finally(() => isEmpty() && bench.load(STARTER));
  }
}

/** The graph from before a reload becomes the first step. Where storage is refused, graphs last until the next. */
async function beginVisit(): Promise<void> {
  transport.playing.value = !matchMedia('(prefers-reduced-motion: reduce)').matches;
  const saved = await recall().catch(() => undefined);
  if (saved) bench.history.push(saved);
  watch(
    () => bench.history.at(0)!,
    (sketch) => save(sketch).catch(() => {}),
  );
}

function trialIn(search: string): Sketch | undefined {
  const name = new URLSearchParams(search).get('filter');
  if (name === null) return;
  if (FILTERS.has(name)) return trialOf(name);
  throw new Error(`There is no filter called “${name.slice(0, 60)}”. Look for it in the gallery.`);
}

async function reopen(): Promise<void> {
  const last = bench.history.at(0);
  if (!last) return;
  const isGone = (spec: AssetSpec): boolean => 'file' in spec && !originalOf(spec);
  // Coming back to the page is no request to start the camera, or to call a server.
  const isHeld = (spec: AssetSpec): boolean =>
    spec.kind === 'camera' || spec.kind === 'stream' || isGone(spec);
  const held = Object.values(last.assets).filter(isHeld);
  if (!held.length) return bench.travel(0);
  await bench.load(withStandIns(last, isHeld));
  const remedy = held.some(isGone) ? 'Use “Replace with” to open yours again.' : 'Undo brings yours back.';
  notice.value = { text: `A sample stands in for ${held.map(titleOf).join(' and ')}. ${remedy}` };
}
