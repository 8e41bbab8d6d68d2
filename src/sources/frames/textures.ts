import { between, sizeOf, type Rect, type Size } from '../../core/geometry.js';
import type { Texels } from '../../core/gpu/device.js';
import { TEXTURE_FORMATS, type TextureFormat } from '../../core/gpu/texture-format.js';
import { rowOf, type FrameShape } from './frame-shape.js';
import type { Component } from './pixel-formats.js';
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
    // Subsampled chroma is small and always interpolated, which SwiftShader does twice as fast in full floats.
    const format = row.bits > 8 && subsampling[0] > 1 && shape.filtersFloat ? 'rg32f' : double;
    textures.push({ name: 'chroma', format, area: subsample(area, subsampling), components: [u, v] });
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
  pack(shape: FrameShape, { format, area, components }: FrameTexture, planes: readonly Plane[]): Texels {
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
    const length = size[0] * size[1] * TEXTURE_FORMATS[format].bytes;
    if (this.scratch.length < length) this.scratch = new Uint8Array(length);
    if (row.model === 'yuv' && sampleBytes === 2) {
      const { half, full } = levelsOf(row.bits);
      const [Type, levels] = format === 'rg32f' ? [Float32Array, full] : [Uint16Array, half];
      const data = new Type(this.scratch.buffer, 0, length / Type.BYTES_PER_ELEMENT);
      if (channels === 1) gatherWords(readers[0]!, size, row.shift, levels, data);
      else gatherWordPairs(readers[0]!, readers[1]!, size, row.shift, levels, data);
      return { data };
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

/** Half floats, as their bits, or full ones. */
type Floats = Uint16Array | Float32Array;

/** Looks up each 16-bit word of a plane in `levels`, two to a load. */
function gatherWords(
  { bytes, start, stride }: Reader,
  [width, height]: Size,
  shift: number,
  levels: Floats,
  out: Floats,
): void {
  const view = viewOf(bytes);
  const mask = levels.length - 1;
  for (let y = 0, to = 0; y < height; y++) {
    let from = start + y * stride;
    for (const end = to + width - 1; to < end; to += 2, from += 4) {
      const words = view.getInt32(from, true) >> shift;
      out[to] = levels[words & mask]!;
      out[to + 1] = levels[(words >> 16) & mask]!;
    }
    if (width & 1) out[to++] = levels[(view.getUint16(from, true) >> shift) & mask]!;
  }
}

/** The same for both chroma channels at once. */
function gatherWordPairs(
  u: Reader,
  v: Reader,
  [width, height]: Size,
  shift: number,
  levels: Floats,
  out: Floats,
): void {
  const [uView, vView] = [viewOf(u.bytes), viewOf(v.bytes)];
  const { step } = u;
  const mask = levels.length - 1;
  for (let y = 0, to = 0; y < height; y++) {
    const fromU = u.start + y * u.stride;
    const fromV = v.start + y * v.stride;
    for (let x = 0; x < width * step; x += step, to += 2) {
      out[to] = levels[(uView.getUint16(fromU + x, true) >> shift) & mask]!;
      out[to + 1] = levels[(vView.getUint16(fromV + x, true) >> shift) & mask]!;
    }
  }
}

const levelTables: { half: Uint16Array; full: Float32Array }[] = [];

/** Each code of a `bits`-deep sample as a float from 0 to 1. */
function levelsOf(bits: number): (typeof levelTables)[number] {
  if (levelTables[bits]) return levelTables[bits];
  const full = Float32Array.from({ length: 2 ** bits }, (_, code) => code / (2 ** bits - 1));
  return (levelTables[bits] = { full, half: Uint16Array.from(full, toHalf) });
}

/** No level but 0 is small enough to be subnormal. */
function toHalf(value: number): number {
  const exponent = Math.floor(Math.log2(value));
  return value && (exponent + 15) * 1024 + Math.round((value / 2 ** exponent - 1) * 1024);
}
