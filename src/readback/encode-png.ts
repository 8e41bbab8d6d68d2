import type { Size } from '../base/geometry.js';
import { deflater } from '../base/zlib.js';
import { bigEndian, bytesOfText, type Bytes } from '../media/binary.js';
import { createChunk, paeth, PNG_SIGNATURE } from '../media/picture-files/png-chunks.js';

const PAETH = 4;
/** Bytes filtered at a time, so that a large photo needs no second copy. */
const STRIP_BYTES = 2 ** 20;

/** Rows of RGB or RGBA, as a PNG holds them: a 16-bit sample has its high byte first. */
export interface Samples {
  readonly size: Size;
  readonly data: Uint8Array | Uint8ClampedArray;
  readonly channels: 3 | 4;
  readonly bitDepth: 8 | 16;
}

/** A PNG of exactly these samples. Firefox and WebKit premultiply all that they encode, which ruins faint colours. */
export async function encodePng({ size: [width, height], data, channels, bitDepth }: Samples): Promise<Blob> {
  const pixelBytes = (channels * bitDepth) / 8;
  const stride = width * pixelBytes;
  const rows = Math.ceil(STRIP_BYTES / stride);
  let top = 0;
  const strips = new ReadableStream<Bytes>({
    pull: (stream) =>
      top < height
        ? stream.enqueue(filtered(data, stride, pixelBytes, top, Math.min((top += rows), height)))
        : stream.close(),
  });
  const packed = await new Response(strips.pipeThrough(await deflater())).arrayBuffer();
  // After the colour type come the only compression and filter methods, and no interlacing.
  const header = Uint8Array.of(
    ...bigEndian(width),
    ...bigEndian(height),
    bitDepth,
    channels === 4 ? 6 : 2,
    0,
    0,
    0,
  );
  const chunks = [
    createChunk('IHDR', header),
    createChunk('IDAT', new Uint8Array(packed)),
    createChunk('IEND', new Uint8Array()),
  ];
  return new Blob([bytesOfText(PNG_SIGNATURE), ...chunks.flat()], { type: 'image/png' });
}

/** Each byte less its Paeth prediction, and before each row the filter's number. */
function filtered(
  data: Samples['data'],
  stride: number,
  pixelBytes: number,
  top: number,
  bottom: number,
): Bytes {
  const out = new Uint8Array((bottom - top) * (stride + 1));
  for (let y = top, to = 0; y < bottom; y++) {
    out[to++] = PAETH;
    for (let x = 0, at = y * stride; x < stride; x++, at++) {
      const left = x < pixelBytes ? 0 : data[at - pixelBytes]!;
      const above = y ? data[at - stride]! : 0;
      out[to++] = data[at]! - paeth(left, above, y && x >= pixelBytes ? data[at - stride - pixelBytes]! : 0);
    }
  }
  return out;
}
