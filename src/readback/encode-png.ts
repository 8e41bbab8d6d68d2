import { deflater } from '../base/zlib.js';
import type { Pixels } from '../media/pictures.js';

const SIGNATURE = [137, 80, 78, 71, 13, 10, 26, 10];
/** Eight bits a channel, RGBA, and the only compression and filter methods, with no interlacing. */
const FORMAT = [8, 6, 0, 0, 0];
const PAETH = 4;
/** Pixels filtered at a time, so that a large photo needs no second copy. */
const STRIP_PIXELS = 2 ** 18;

/** A PNG of exactly these pixels. Firefox and WebKit premultiply all that they encode, which ruins faint colours. */
export async function encodePng(pixels: Pixels): Promise<Blob> {
  const { width, height } = pixels;
  const rows = Math.ceil(STRIP_PIXELS / width);
  let top = 0;
  const strips = new ReadableStream<Uint8Array<ArrayBuffer>>({
    pull: (stream) =>
      top < height ? stream.enqueue(filtered(pixels, top, Math.min((top += rows), height))) : stream.close(),
  });
  const packed = await new Response(strips.pipeThrough(await deflater())).arrayBuffer();
  const header = Uint8Array.from([...bigEndian(width), ...bigEndian(height), ...FORMAT]);
  const chunks = [
    chunk('IHDR', header),
    chunk('IDAT', new Uint8Array(packed)),
    chunk('IEND', new Uint8Array()),
  ];
  return new Blob([Uint8Array.from(SIGNATURE), ...chunks.flat()], { type: 'image/png' });
}

/** Each byte less its Paeth prediction, and before each row the filter's number. */
function filtered({ width, data }: Pixels, top: number, bottom: number): Uint8Array<ArrayBuffer> {
  const stride = width * 4;
  const out = new Uint8Array((bottom - top) * (stride + 1));
  for (let y = top, to = 0; y < bottom; y++) {
    out[to++] = PAETH;
    for (let x = 0, at = y * stride; x < stride; x++, at++) {
      const left = x < 4 ? 0 : data[at - 4]!;
      const above = y ? data[at - stride]! : 0;
      out[to++] = data[at]! - paeth(left, above, y && x >= 4 ? data[at - stride - 4]! : 0);
    }
  }
  return out;
}

function paeth(left: number, above: number, corner: number): number {
  const fromLeft = Math.abs(above - corner);
  const fromAbove = Math.abs(left - corner);
  const fromCorner = Math.abs(left + above - 2 * corner);
  return fromLeft <= fromAbove && fromLeft <= fromCorner ? left : fromAbove <= fromCorner ? above : corner;
}

function chunk(type: string, body: Uint8Array<ArrayBuffer>): BlobPart[] {
  const name = new TextEncoder().encode(type);
  return [bigEndian(body.length), name, body, bigEndian(crc32([name, body]))];
}

function bigEndian(value: number): Uint8Array<ArrayBuffer> {
  return Uint8Array.of(value >>> 24, value >>> 16, value >>> 8, value);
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
