import { coded, FramepipeError } from '../../base/errors.js';
import { fetchOk } from '../fetch.js';

/** A URL (in Node, a path), or a file's bytes. */
export type FileInput = string | URL | Blob | ArrayBuffer | ArrayBufferView;

export function isFileInput(value: unknown): value is FileInput {
  return (
    typeof value === 'string' ||
    ArrayBuffer.isView(value) ||
    [URL, Blob, ArrayBuffer].some((kind) => value instanceof kind)
  );
}

interface Reading {
  /** For messages. */
  readonly name: string;
  readonly adapters: { readonly openFile?: (path: string) => Promise<Blob> };
  readonly maxBytes: number;
  readonly signal?: AbortSignal;
}

/** A copy of a small file. It stops at the limit, since an address may be a stream's. */
export async function readWholeFile(input: FileInput, reading: Reading): Promise<Uint8Array<ArrayBuffer>> {
  const { name, maxBytes } = reading;
  try {
    const reader = (await streamOf(input, reading))?.getReader();
    const chunks: BlobPart[] = [];
    for (let length = 0, next; (next = await reader?.read()) && !next.done; chunks.push(next.value)) {
      if ((length += next.value.length) <= maxBytes) continue;
      void reader!.cancel();
      throw new FramepipeError('TOO_LARGE', `${name} is too long. Keep it within ${maxBytes / 2 ** 20} MiB.`);
    }
    return new Uint8Array(await new Blob(chunks).arrayBuffer());
  } catch (cause) {
    throw coded(cause, 'LOAD_FAILED', `${name} could not be read. Check its address.`);
  }
}

async function streamOf(
  input: FileInput,
  { adapters, signal }: Reading,
): Promise<ReadableStream<Uint8Array<ArrayBuffer>> | null> {
  if (typeof input !== 'string' && !(input instanceof URL)) return new Blob([input as BlobPart]).stream();
  const isPath = adapters.openFile && !/^(https?|data|blob):/i.test(String(input));
  return isPath ? (await adapters.openFile(String(input))).stream() : (await fetchOk(input, signal)).body;
}
