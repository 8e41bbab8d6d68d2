import type { Context } from '../core/index.js';
import { coded, FramepipeError, show } from '../base/errors.js';
import { fetchOk } from '../media/fetch.js';
import { isBytes } from '../media/frames/planes.js';

/** A URL (in Node, a path too), or a file's bytes. */
export type FileInput = string | URL | Blob | ArrayBuffer | ArrayBufferView;

/** The part of `fetch` that is used. */
export type Fetch = (url: string, init: { signal?: AbortSignal }) => Promise<Response>;

export interface Loading {
  readonly context: Context;
  readonly fetch?: Fetch;
  readonly signal?: AbortSignal;
  /** Called whenever a server sends something. */
  readonly onProgress?: () => void;
}

/** Where a video being opened gets its files, which may be a cache. */
export interface Loader {
  readonly context: Context;
  readonly signal?: AbortSignal;
  load(source: unknown): Promise<Uint8Array>;
}

/** A gift is held whole in memory, so that it never stalls half way. */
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
  onProgress?: () => void,
): Promise<Uint8Array | undefined> {
  const reader = stream.getReader();
  const chunks: Uint8Array[] = [];
  let length = 0;
  for (let next; !(next = await reader.read()).done;) {
    onProgress?.();
    chunks.push(next.value);
    length += next.value.length;
    if (length > limit) return void (await reader.cancel());
  }
  const bytes = new Uint8Array(length);
  for (const chunk of chunks.reverse()) bytes.set(chunk, (length -= chunk.length));
  return bytes;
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
  onProgress?.();
  if (ok && body && !(Number(headers.get('content-length')) > MAX_FILE_BYTES))
    return readAtMost(body, MAX_FILE_BYTES, onProgress);
  await body?.cancel();
  if (!ok || !body)
    throw new FramepipeError('LOAD_FAILED', `${nameOf(source)} answered ${status}. Check the address.`);
}
