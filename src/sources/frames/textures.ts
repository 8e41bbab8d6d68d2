import { between, sizeOf, type Rect, type Size } from '../../core/geometry.js';
import type { Texels } from '../../core/gpu/device.js';
import type { TextureFormat } from '../../core/gpu/texture-format.js';
import { rowOf, type FrameShape } from './frame-shape.js';
import type { Component, YuvFormat } from './pixel-formats.js';
import type { Plane } from './planes.js';

/**
 * Every YUV format becomes the same textures: luma, interleaved chroma and perhaps alpha, each cut to
 * the visible rect. One conversion then serves them all, and padding never reaches the GPU.
 */
export interface FrameTexture {
  readonly name: 'pixels' | 'luma' | 'chroma' | 'alpha';
  readonly format: TextureFormat;
  /** The samples that it holds, on its own grid. */
  readonly area: Rect;
  readonly components: readonly Component[];
}

export type TexelsOf = (texture: FrameTexture) => Texels;

export function texturesOf(shape: FrameShape): FrameTexture[] {
  const row = rowOf(shape);
  const area = shape.visible;
  if (row.model === 'rgb')
    return [
      { name: 'pixels', format: 'rgba8', area, components: [0, 1, 2, 3].map((first) => [0, first, 4]) },
    ];

  // Integer textures cannot be filtered, and normalised 16-bit ones are an extension.
  const [single, double] = row.bits > 8 ? (['r16f', 'rg16f'] as const) : (['r8', 'rg8'] as const);
  const textures: FrameTexture[] = [{ name: 'luma', format: single, area, components: [row.y] }];
  if (row.chroma) {
    const { u, v, subsampling } = row.chroma;
    textures.push({ name: 'chroma', format: double, area: subsample(area, subsampling), components: [u, v] });
  }
  if (row.alpha) textures.push({ name: 'alpha', format: single, area, components: [row.alpha] });
  return textures;
}

function subsample([x, y, width, height]: Rect, [across, down]: Size): Rect {
  return between(
    Math.floor(x / across),
    Math.floor(y / down),
    Math.ceil((x + width) / across),
    Math.ceil((y + height) / down),
  );
}

/** Gives a texture's texels: the caller's own bytes if GL can read them as they lie, and else a rearranged copy. */
export class TexelPacker {
  private scratch = new Uint8Array(0);

  /** The result may be overwritten by the next call. */
  pack(shape: FrameShape, { area, components }: FrameTexture, planes: readonly Plane[]): Texels {
    const row = rowOf(shape);
    const sampleBytes = Math.ceil(row.bits / 8);
    const readers = components.map(([plane, first, step]): Reader => {
      const { bytes, stride } = planes[plane]!;
      return {
        bytes,
        stride,
        step: step * sampleBytes,
        start: area[1] * stride + (area[0] * step + first) * sampleBytes,
      };
    });
    const { bytes, stride, start } = readers[0]!;
    const channels = readers.length;
    const interleaved = readers.every(
      (reader, index) => reader.bytes === bytes && reader.step === channels && reader.start === start + index,
    );
    if (sampleBytes === 1 && interleaved && stride % channels === 0)
      return { data: bytes.subarray(start), rowLength: stride / channels };

    const size = sizeOf(area);
    const length = size[0] * size[1] * channels;
    if (this.scratch.length < length * sampleBytes) this.scratch = new Uint8Array(length * sampleBytes);
    if (row.model === 'yuv' && sampleBytes === 2) {
      gatherWords(readers, size, row, viewOf(this.scratch));
      return { data: new Uint16Array(this.scratch.buffer, 0, length) };
    }
    if (channels === 1) gatherAlternate(readers[0]!, size, viewOf(this.scratch));
    else if (channels === 2) gatherPairs(readers[0]!, readers[1]!, size, viewOf(this.scratch));
    else readers.forEach((reader, channel) => gatherBytes(reader, size, this.scratch, channel, channels));
    return { data: this.scratch };
  }
}

/** One channel's samples. All in bytes. */
interface Reader extends Plane {
  readonly start: number;
  readonly step: number;
}

function gatherBytes(
  { bytes, start, stride, step }: Reader,
  [width, height]: Size,
  out: Uint8Array,
  to: number,
  channels: number,
): void {
  for (let y = 0; y < height; y++) {
    for (let x = 0, from = start + y * stride; x < width; x++, from += step, to += channels)
      out[to] = bytes[from]!;
  }
}

/** The same for the luma of a packed format, which is every other byte, four samples at a time. */
function gatherAlternate({ bytes, start, stride }: Reader, [width, height]: Size, out: DataView): void {
  const view = viewOf(bytes);
  // The byte after the last sample may not be there.
  const inFours = (width - 1) & ~3;
  for (let y = 0, to = 0; y < height; y++) {
    let from = start + y * stride;
    for (let x = 0; x < inFours; x += 4, from += 8, to += 4) {
      const first = view.getInt32(from, true) & 0x00ff00ff;
      const second = view.getInt32(from + 4, true) & 0x00ff00ff;
      out.setInt32(to, ((first | (first >> 8)) & 0xffff) | ((second | (second >> 8)) << 16), true);
    }
    for (let x = inFours; x < width; x++, from += 2) out.setUint8(to++, view.getUint8(from));
  }
}

/** The same for both chroma channels at once. Separate planes, the commonest case, go four samples at a time. */
function gatherPairs(u: Reader, v: Reader, [width, height]: Size, out: DataView): void {
  const [uView, vView] = [viewOf(u.bytes), viewOf(v.bytes)];
  const { step } = u;
  const inFours = step === 1 ? width & ~3 : 0;
  for (let y = 0, to = 0; y < height; y++) {
    const fromU = u.start + y * u.stride;
    const fromV = v.start + y * v.stride;
    for (let x = 0; x < inFours; x += 4, to += 8) {
      const us = uView.getInt32(fromU + x, true);
      const vs = vView.getInt32(fromV + x, true);
      const even = (us & 0x00ff00ff) | ((vs << 8) & 0xff00ff00);
      const odd = ((us >> 8) & 0x00ff00ff) | (vs & 0xff00ff00);
      out.setInt32(to, (even & 0xffff) | (odd << 16), true);
      out.setInt32(to + 4, (even >>> 16) | (odd & 0xffff0000), true);
    }
    for (let x = inFours * step; x < width * step; x += step, to += 2)
      out.setUint16(to, uView.getUint8(fromU + x) | (vView.getUint8(fromV + x) << 8), true);
  }
}

function viewOf({ buffer, byteOffset, byteLength }: Uint8Array): DataView {
  return new DataView(buffer, byteOffset, byteLength);
}

/** Turns 16-bit samples into half floats, two to a store: both chroma channels, or two neighbours of one channel. */
function gatherWords(
  readers: Reader[],
  [width, height]: Size,
  { bits, shift }: YuvFormat,
  out: DataView,
): void {
  const halves = halfFloats(bits);
  const mask = halves.length - 1;
  const [first, second = { ...first, start: first.start + 2 }] = readers as [Reader, Reader?];
  const [lows, highs] = [viewOf(first.bytes), viewOf(second.bytes)];
  const samples = width * readers.length;
  const step = first.step << (2 - readers.length);
  for (let y = 0, to = 0; y < height; y++) {
    let low = first.start + y * first.stride;
    let high = second.start + y * second.stride;
    for (const end = to + 4 * (samples >> 1); to < end; to += 4, low += step, high += step) {
      const upper = halves[(highs.getUint16(high, true) >> shift) & mask]! << 16;
      out.setInt32(to, halves[(lows.getUint16(low, true) >> shift) & mask]! | upper, true);
    }
    if (samples & 1) {
      out.setUint16(to, halves[(lows.getUint16(low, true) >> shift) & mask]!, true);
      to += 2;
    }
  }
}

const halfFloatTables: Uint16Array[] = [];

/** Each code of a `bits`-deep sample as a half float from 0 to 1. None is small enough to be subnormal. */
function halfFloats(bits: number): Uint16Array {
  return (halfFloatTables[bits] ??= Uint16Array.from({ length: 2 ** bits }, (_, code) => {
    const value = code / (2 ** bits - 1);
    const exponent = Math.floor(Math.log2(value));
    return code && (exponent + 15) * 1024 + Math.round((value / 2 ** exponent - 1) * 1024);
  }));
}
