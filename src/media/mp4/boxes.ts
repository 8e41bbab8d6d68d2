import { viewOf } from '../binary.js';
import { readUpTo, type ByteReader } from '../bytes/byte-reader.js';

/** A box of an MP4 or QuickTime file. */
export interface Box {
  readonly type: string;
  /** Where its header lies in the file. */
  readonly start: number;
  /** Where its header says that it ends. */
  readonly end: number;
  /** What follows its header, as far as it is at hand. */
  readonly body: Uint8Array;
  readonly bodyStart: number;
}

const HEADER_BYTES = 8;

/** The boxes that lie side by side in `bytes`, which are the part of the file from `origin` to `limit`, or its start. */
export function* boxesOf(bytes: Uint8Array, origin = 0, limit = origin + bytes.length): Generator<Box> {
  const view = viewOf(bytes);
  for (let at = 0; at + HEADER_BYTES <= bytes.length;) {
    const type = String.fromCharCode(...bytes.subarray(at + 4, at + HEADER_BYTES));
    const start = origin + at;
    // A size of 0 means the rest of the file, and 1 that the real size follows in 64 bits.
    let size = view.getUint32(at) || limit - start;
    const header = size === 1 ? 2 * HEADER_BYTES : HEADER_BYTES;
    if (size === 1 && at + header <= bytes.length) size = Number(view.getBigUint64(at + HEADER_BYTES));
    if (size < header || !/^[ -~]{4}$/.test(type)) return;
    yield {
      type,
      start,
      end: start + size,
      body: bytes.subarray(at + header, at + size),
      bodyStart: start + header,
    };
    at += size;
  }
}

/** `skip` is how many bytes of fields come before the first. */
export function childrenOf(box: Box | undefined, skip = 0): Box[] {
  return box ? [...boxesOf(box.body.subarray(skip), box.bodyStart + skip)] : [];
}

/** Follows a path of types, such as `mdia/minf/stbl`. */
export function descendant(box: Box | undefined, path: string): Box | undefined {
  return path.split('/').reduce((parent, name) => childrenOf(parent).find(({ type }) => type === name), box);
}

/** The top-level boxes from `start` on. Their bodies are not read. */
export async function* boxesIn(reader: ByteReader, start = 0): AsyncGenerator<Box> {
  const size = await reader.size();
  for (let at = start; at < size;) {
    const [box] = boxesOf(await readUpTo(reader, at, 2 * HEADER_BYTES), at, size);
    if (!box) return;
    yield box;
    at = box.end;
  }
}

export function createBox(type: string, body: string): Uint8Array<ArrayBuffer> {
  const box = new TextEncoder().encode(`\0\0\0\0${type}${body}`);
  viewOf(box).setUint32(0, box.length);
  return box;
}
