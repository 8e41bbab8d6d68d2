/** A top-level box of an MP4 file. */
export interface Box {
  readonly type: string;
  /** What follows its header. Shorter than the header says if the file is cut off. */
  readonly body: Uint8Array;
}

const HEADER_BYTES = 8;

/** Yields nothing for a file that is not an MP4. */
export function* boxesOf(file: Uint8Array): Generator<Box> {
  const view = new DataView(file.buffer, file.byteOffset, file.length);
  for (let start = 0; start + HEADER_BYTES <= file.length;) {
    const type = String.fromCharCode(...file.subarray(start + 4, start + HEADER_BYTES));
    // A size of 0 means the rest of the file, and 1 that the real size follows in 64 bits.
    let size = view.getUint32(start) || file.length - start;
    const header = size === 1 ? 2 * HEADER_BYTES : HEADER_BYTES;
    if (size === 1 && start + header <= file.length) size = Number(view.getBigUint64(start + HEADER_BYTES));
    if (size < header || !/^[ -~]{4}$/.test(type)) return;
    yield { type, body: file.subarray(start + header, start + size) };
    start += size;
  }
}

export function createBox(type: string, body: string): Uint8Array<ArrayBuffer> {
  const box = new TextEncoder().encode(`\0\0\0\0${type}${body}`);
  new DataView(box.buffer).setUint32(0, box.length);
  return box;
}
