import type { Context } from '../core/index.js';
import { coded, FramepipeError, show } from '../base/errors.js';
import { fetchOk } from '../media/fetch.js';
import { isBytes } from '../media/frames/planes.js';

/** A URL (in Node, a path too), or a file's bytes. */
export type FileInput = string | URL | Blob | ArrayBuffer | ArrayBufferView;

/** The part of `fetch` that is used. */
export type Fetch = (url: string, init: { signal?: AbortSignal }) => Promise<Response>;

/** Told of all that has come so far, whenever a server sends something. */
export type Progress = (received: Uint8Array) => void;

export interface Loading {
  readonly context: Context;
  readonly fetch?: Fetch;
  readonly signal?: AbortSignal;
  readonly onProgress?: Progress;
}

/** Where a video being opened gets its files, which may be a cache. */
export interface Loader {
  readonly context: Context;
  readonly signal?: AbortSignal;
  /** Only a loader that calls `onProgress` lets a video open before all of it has come. */
  load(source: unknown, onProgress?: Progress): Promise<Uint8Array>;
}

/** A gift is held whole in memory, so that a loop or a second copy needs no network. */
const MAX_FILE_BYTES = 256 * 2 ** 20;

export function isAddress(source: unknown): source is string | URL {
  return typeof source === 'string' || source instanceof URL;
}

export function isFile(source: unknown): source is FileInput {
  return isAddress(source) || source instanceof Blob || isBytes(source);
}

/** What a message calls a file. */
export function nameOf(source: unknown, unnamed = 'the file'): string {
  if (isAddress(source)) return String(source).slice(0, 200);
  return (source as Partial<File> | undefined)?.name ?? unnamed;
}

export async function loadFile(source: unknown, loading: Loading): Promise<Uint8Array> {
  if (!isFile(source) || source === '') {
    throw new FramepipeError(
      'INVALID_ARGUMENT',
      `${show(source)} is not a file. Pass a URL, a Blob or bytes.`,
    );
  }
  const name = nameOf(source);
  const bytes = await read(source, loading).catch((cause: unknown) => {
    const remedy = isPath(source, loading.context)
      ? 'the path'
      : 'the address, and that its server allows CORS';
    throw coded(cause, 'LOAD_FAILED', `Could not load ${name}. Check ${remedy}.`);
  });
  if (bytes && bytes.length <= MAX_FILE_BYTES) return bytes;
  throw new FramepipeError(
    'TOO_LARGE',
    `There is more than ${MAX_FILE_BYTES / 2 ** 20} MiB in ${name}. Play a file this long with Movie and alphaMask.`,
  );
}

/** The address of a file in the same folder as `address`. `segments` are its folders and its name. */
export function besideOf(address: string | URL, segments: readonly string[], context: Context): string {
  const text = String(address);
  if (isPath(text, context) && !text.startsWith('file:'))
    return text.replace(/[^/\\]*$/, '') + segments.join('/');
  return text.replace(/[?#].*/s, '').replace(/[^/]*$/, '') + segments.map(encodeURIComponent).join('/');
}

/** Gives nothing, and stops reading, once the stream has passed `limit` bytes. */
export async function readAtMost(
  stream: ReadableStream<Uint8Array>,
  limit: number,
  onProgress?: Progress,
  expectedLength = 0,
): Promise<Uint8Array | undefined> {
  const reader = stream.getReader();
  let bytes = new Uint8Array(Math.max(0, expectedLength));
  let length = 0;
  for (let next; !(next = await reader.read()).done;) {
    const end = length + next.value.length;
    if (end > limit) return void (await reader.cancel());
    if (end > bytes.length) {
      const larger = new Uint8Array(Math.min(limit, Math.max(end, 2 * length)));
      larger.set(bytes);
      bytes = larger;
    }
    bytes.set(next.value, length);
    length = end;
    onProgress?.(bytes.subarray(0, length));
  }
  return length < bytes.length ? bytes.slice(0, length) : bytes;
}

/** Only a headless context has files. */
function isPath(source: FileInput, context: Context): boolean {
  return !!context.adapters.openFile && isAddress(source) && !/^(https?|data|blob):/i.test(String(source));
}

async function read(source: FileInput, loading: Loading): Promise<Uint8Array | undefined> {
  if (source instanceof Blob)
    return source.size > MAX_FILE_BYTES ? undefined : new Uint8Array(await source.arrayBuffer());
  if (ArrayBuffer.isView(source)) return new Uint8Array(source.buffer, source.byteOffset, source.byteLength);
  if (!isAddress(source)) return new Uint8Array(source);

  const address = String(source);
  if (isPath(address, loading.context))
    return read(await loading.context.adapters.openFile!(address), loading);
  const { fetch, signal, onProgress } = loading;
  const { ok, status, headers, body } = await (fetch ? fetch(address, { signal }) : fetchOk(address, signal));
  onProgress?.(new Uint8Array(0));
  const expected = Number(headers.get('content-length')) || 0;
  if (ok && body && expected <= MAX_FILE_BYTES) return readAtMost(body, MAX_FILE_BYTES, onProgress, expected);
  await body?.cancel();
  if (!ok || !body)
    throw new FramepipeError('LOAD_FAILED', `${nameOf(source)} answered ${status}. Check the address.`);
}
