import type { Size } from '../../base/geometry.js';
import { blocksOf } from './block-shader.js';

export type YuvFormat = 'I420' | 'NV12';

export interface Planes {
  readonly data: Uint8Array<ArrayBuffer>;
  readonly layout: { offset: number; stride: number }[];
}

/** Deals what `packYuv` drew out to planes with no padding, in bytes that it gets from `allocate`. */
export function toPlanes(
  words: Uint32Array,
  [width, height]: Size,
  format: YuvFormat,
  allocate: (length: number) => Uint8Array<ArrayBuffer>,
): Planes {
  const [across, down] = blocksOf([width, height]);
  const blocks = across * down;
  const bytes = allocate(12 * blocks);
  // Signed words stay small integers, where others would become floats.
  deal(new Int32Array(words.buffer), across, down, format, bytes.buffer);

  const layout: Planes['layout'] = [];
  let end = 0;
  /** Moves a plane up behind the last, and leaves out what pads it to whole blocks. */
  const addPlane = (start: number, padded: number, stride: number, rows: number): void => {
    layout.push({ offset: end, stride });
    if (start !== end || padded !== stride) {
      for (let row = 0, from = start; row < rows; row++, from += padded)
        bytes.copyWithin(end + row * stride, from, from + stride);
    }
    end += rows * stride;
  };
  const chromaWidth = Math.ceil(width / 2);
  addPlane(0, 4 * across, width, height);
  if (format === 'NV12') addPlane(8 * blocks, 4 * across, 2 * chromaWidth, down);
  else for (const start of [8 * blocks, 10 * blocks]) addPlane(start, 2 * across, chromaWidth, down);
  return { data: bytes.subarray(0, end), layout };
}

/** Fills planes that are whole blocks wide and high. */
function deal(words: Int32Array, across: number, down: number, format: YuvFormat, planes: ArrayBuffer): void {
  const luma = new Int32Array(planes, 0, 2 * across * down);
  const chroma = new Uint16Array(planes, luma.byteLength);
  const apart = format === 'NV12' ? 0 : across * down;
  // A function that is called for each row is optimised sooner, and better, than a loop over all of them.
  for (let row = 0; row < down; row++) dealRow(words, row * across, across, luma, chroma, apart);
}

/** `blockShader` says what the words hold. V lies so far `apart` from U, or with 0 is interleaved with it. */
function dealRow(
  words: Int32Array,
  first: number,
  across: number,
  luma: Int32Array,
  chroma: Uint16Array,
  apart: number,
): void {
  let leftU = 0;
  let leftV = 0;
  for (let block = first, from = 4 * first; block < first + across; block++, from += 4) {
    luma[first + block] = words[from]!;
    luma[first + block + across] = words[from + 1]!;
    const u = words[from + 2]!;
    const v = words[from + 3]!;
    const firstU = ((u & 0xfff) + leftU) >> 4;
    const firstV = ((v & 0xfff) + leftV) >> 4;
    leftU = (u >> 12) & 0xfff;
    leftV = (v >> 12) & 0xfff;
    if (apart) {
      chroma[block] = firstU | ((u >>> 24) << 8);
      chroma[block + apart] = firstV | ((v >>> 24) << 8);
    } else {
      chroma[2 * block] = firstU | (firstV << 8);
      chroma[2 * block + 1] = (u >>> 24) | ((v >>> 24) << 8);
    }
  }
}
