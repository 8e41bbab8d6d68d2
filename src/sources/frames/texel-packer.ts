import { sizeOf, type Size } from '../../base/geometry.js';
import type { Texels } from '../../base/texels.js';
import { rowOf, type FrameShape } from '../../media/frames/frame-shape.js';
import type { Plane } from '../../media/frames/planes.js';
import type { SampleStorage } from './sample-storage.js';
import type { FrameTexture } from './textures.js';

/** Puts a frame's samples as GL wants them. What a method returns may be overwritten by its next call. */
export class TexelPacker {
  private readonly packed = new Scratch();
  private readonly stored = new Scratch();

  /** The caller's own bytes if GL can read them as they lie, and else a rearranged copy. */
  pack(shape: FrameShape, { area, components }: FrameTexture, planes: readonly Plane[]): Texels {
    const row = rowOf(shape);
    const Samples = row.bits > 8 ? Uint16Array : Uint8Array;
    const sampleBytes = Samples.BYTES_PER_ELEMENT;
    const texelBytes = components.length * sampleBytes;
    const [first, second] = components.map(([plane, sample, step]): Rows => {
      const { bytes, stride } = planes[plane]!;
      const start = area[1] * stride + (area[0] * step + sample) * sampleBytes;
      return { view: new DataView(bytes.buffer, bytes.byteOffset + start, bytes.length - start), stride };
    }) as [Rows, Rows];
    const [plane, , step] = components[0]!;
    const inOnePlane = components.every((component) => component[0] === plane);
    const adjacent = inOnePlane && step === components.length;
    const { view, stride } = first;
    // A word's unused low bits should be 0, and are cleared in a copy if they are not.
    const unused = row.model === 'yuv' ? (2 ** row.shift - 1) * 0x10001 : 0;
    const aligned = stride % texelBytes === 0 && view.byteOffset % sampleBytes === 0;
    if (adjacent && aligned && !(unused && unionOfWords(view) & unused)) {
      const data = new Samples(view.buffer as ArrayBuffer, view.byteOffset, view.byteLength / sampleBytes);
      return { data, rowLength: stride / texelBytes };
    }

    const [width, height] = sizeOf(area);
    const size: Size = [width * texelBytes, height];
    const out = new DataView(this.packed.reserve(size[0] * height));
    if (adjacent) copyWords(first, size, out, ~unused);
    else if (inOnePlane) takeAlternateBytes(first, size, out);
    else (sampleBytes === 1 ? interleaveBytes : interleaveWords)(first, second, size, out);
    return { data: new Samples(out.buffer) };
  }

  /** Turns words into floats, if `storage` holds those. */
  store(texels: Texels, { area, components }: FrameTexture, { floats }: SampleStorage): Texels {
    if (!floats || 'drawable' in texels) return texels;
    const [width, height] = sizeOf(area);
    const length = width * components.length;
    const stride = (texels.rowLength ?? width) * components.length;
    const data = new floats.Type(this.stored.reserve(length * height * floats.Type.BYTES_PER_ELEMENT));
    for (let y = 0; y < height; y++)
      floats.write((texels.data as Uint16Array).subarray(y * stride, y * stride + length), data, y * length);
    return { data };
  }
}

/** Memory that is reused, and grows as needed. */
class Scratch {
  private buffer = new ArrayBuffer(0);

  /** At least so many bytes, and a whole number of any kind of sample. */
  reserve(bytes: number): ArrayBuffer {
    if (this.buffer.byteLength < bytes) this.buffer = new ArrayBuffer(4 * Math.ceil(bytes / 4));
    return this.buffer;
  }
}

/** A channel's bytes, from its first visible sample on. */
interface Rows {
  readonly view: DataView;
  readonly stride: number;
}

/** The bits that are set in any pair of words. */
function unionOfWords(view: DataView): number {
  const { byteLength } = view;
  let union = view.getUint16(byteLength - 2, true);
  for (let at = 0; at + 4 <= byteLength; at += 4) union |= view.getInt32(at, true);
  return union;
}

// Each of these fills `height` rows of `rowBytes`, moving four bytes at a time where it can.

/** Keeps the bits of each pair of words that are in `mask`. */
function copyWords({ view, stride }: Rows, [rowBytes, height]: Size, out: DataView, mask: number): void {
  const inFours = rowBytes & ~3;
  for (let y = 0; y < height; y++) {
    const from = y * stride;
    const to = y * rowBytes;
    for (let x = 0; x < inFours; x += 4) out.setInt32(to + x, view.getInt32(from + x, true) & mask, true);
    if (inFours < rowBytes) out.setUint16(to + inFours, view.getUint16(from + inFours, true) & mask, true);
  }
}

/** A packed format's chroma is every other byte, and interleaved already. */
function takeAlternateBytes({ view, stride }: Rows, [rowBytes, height]: Size, out: DataView): void {
  // The byte after the last sample may not be there.
  const inFours = (rowBytes - 1) & ~3;
  for (let y = 0, to = 0; y < height; y++) {
    let from = y * stride;
    for (let x = 0; x < inFours; x += 4, from += 8, to += 4) {
      const first = view.getInt32(from, true) & 0x00ff00ff;
      const second = view.getInt32(from + 4, true) & 0x00ff00ff;
      out.setInt32(to, ((first | (first >> 8)) & 0xffff) | ((second | (second >> 8)) << 16), true);
    }
    for (let x = inFours; x < rowBytes; x++, from += 2) out.setUint8(to++, view.getUint8(from));
  }
}

function interleaveBytes(u: Rows, v: Rows, [rowBytes, height]: Size, out: DataView): void {
  const [uView, vView, width] = [u.view, v.view, rowBytes >> 1];
  const inFours = width & ~3;
  for (let y = 0, to = 0; y < height; y++) {
    const fromU = y * u.stride;
    const fromV = y * v.stride;
    for (let x = 0; x < inFours; x += 4, to += 8) {
      const us = uView.getInt32(fromU + x, true);
      const vs = vView.getInt32(fromV + x, true);
      const even = (us & 0x00ff00ff) | ((vs << 8) & 0xff00ff00);
      const odd = ((us >> 8) & 0x00ff00ff) | (vs & 0xff00ff00);
      out.setInt32(to, (even & 0xffff) | (odd << 16), true);
      out.setInt32(to + 4, (even >>> 16) | (odd & 0xffff0000), true);
    }
    for (let x = inFours; x < width; x++, to += 2)
      out.setUint16(to, uView.getUint8(fromU + x) | (vView.getUint8(fromV + x) << 8), true);
  }
}

function interleaveWords(u: Rows, v: Rows, [rowBytes, height]: Size, out: DataView): void {
  const [uView, vView, planeBytes] = [u.view, v.view, rowBytes >> 1];
  const inFours = planeBytes & ~3;
  for (let y = 0, to = 0; y < height; y++) {
    const fromU = y * u.stride;
    const fromV = y * v.stride;
    for (let x = 0; x < inFours; x += 4, to += 8) {
      const us = uView.getInt32(fromU + x, true);
      const vs = vView.getInt32(fromV + x, true);
      out.setInt32(to, (us & 0xffff) | (vs << 16), true);
      out.setInt32(to + 4, (us >>> 16) | (vs & ~0xffff), true);
    }
    for (let x = inFours; x < planeBytes; x += 2, to += 4)
      out.setInt32(to, uView.getUint16(fromU + x, true) | (vView.getUint16(fromV + x, true) << 16), true);
  }
}
