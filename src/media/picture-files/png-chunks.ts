import { bigEndian, bytesOfText, textAt, viewOf, type Bytes } from '../binary.js';

export const PNG_SIGNATURE = '\x89PNG\r\n\x1a\n';

export interface Chunk {
  readonly type: string;
  readonly body: Uint8Array;
  readonly start: number;
  readonly end: number;
}

/** The whole chunks of a PNG, up to its end. */
export function* chunksOf(file: Uint8Array): Generator<Chunk> {
  const view = viewOf(file);
  for (let start = PNG_SIGNATURE.length, type; start + 12 <= file.length && type !== 'IEND';) {
    const end = start + 12 + view.getUint32(start);
    if (end > file.length) return;
    type = textAt(file, start + 4, 4);
    yield { type, body: file.subarray(start + 8, end - 4), start, end };
    start = end;
  }
}

export function createChunk(type: string, body: Bytes): Bytes[] {
  const name = bytesOfText(type);
  return [bigEndian(body.length), name, body, bigEndian(crc32([name, body]))];
}

/** The neighbour that predicts a byte best. */
export function paeth(left: number, above: number, corner: number): number {
  const fromLeft = Math.abs(above - corner);
  const fromAbove = Math.abs(left - corner);
  const fromCorner = Math.abs(left + above - 2 * corner);
  return fromLeft <= fromAbove && fromLeft <= fromCorner ? left : fromAbove <= fromCorner ? above : corner;
}

function crc32(parts: Uint8Array[]): number {
  const table = Int32Array.from({ length: 256 }, (_, value) => {
    for (let bit = 0; bit < 8; bit++) value = (value >>> 1) ^ (value & 1 ? 0xedb88320 : 0);
    return value;
  });
  let crc = -1;
  for (const part of parts)
    for (let at = 0; at < part.length; at++) crc = table[(crc ^ part[at]!) & 255]! ^ (crc >>> 8);
  return ~crc;
}
