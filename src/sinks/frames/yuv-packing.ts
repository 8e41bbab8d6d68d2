import { mat3, vec3 } from 'gl-matrix';
import { sizeOf, UNIT_RECT, type Rect, type Size } from '../../core/geometry.js';
import { composite, createStage } from '../../core/recipe/draw.js';
import type { Layer, Recipe, Uniforms } from '../../core/recipe/recipe.js';
import { yuvToRgb, type Matrix } from '../../core/yuv.js';

// Each texel holds four bytes of NV12, which it makes from four reads a pixel apart.
const READ = `vec2 first = (floor(uv * cells) * block + start) * imagePixel;
vec2 next = vec2(imagePixel.x, 0.0);
mat4x3 rgb = mat4x3(
  image(first).rgb, image(first + next).rgb, image(first + 2.0 * next).rgb, image(first + 3.0 * next).rgb);`;

const LUMA = `${READ}
return toY * rgb + zero.x;`;

// It reads where four pixels meet. Two such reads side by side make the 1-2-1 filter of a left-sited sample.
const CHROMA = `${READ}
vec3 left = rgb[0] + rgb[1], right = rgb[2] + rgb[3];
return 0.5 * vec4(dot(toU, left), dot(toV, left), dot(toU, right), dot(toV, right)) + zero.y;`;

function chromaSize([width, height]: Size): Size {
  return [Math.ceil(width / 2), Math.ceil(height / 2)];
}

/** An RGBA image whose bytes are `image` over black as NV12, in rows padded to four bytes. */
export function packYuv(image: Recipe, matrix: Matrix, fullRange: boolean): Recipe {
  const [width, height] = image.size;
  const across = Math.ceil(width / 4);
  const down = chromaSize(image.size)[1];
  const decoding = yuvToRgb(matrix, fullRange, 8);
  const encoding = mat3.invert([], decoding.matrix)!;
  const row = (index: number): number[] => [0, 3, 6].map((column) => encoding[column + index]!);
  const zero = vec3.transformMat3([0, 0, 0], vec3.negate([0, 0, 0], decoding.offset), encoding);
  const plane = (at: Rect, glsl: string, filter: 'nearest' | 'linear', uniforms: Uniforms): Layer => ({
    at,
    stage: createStage({
      name: 'YUV',
      size: sizeOf(at),
      inputs: { image: { image, reach: () => UNIT_RECT, sampling: { filter } } },
      alpha: 'data',
      uniforms: { cells: sizeOf(at), zero, ...uniforms },
      glsl,
    }),
  });
  const layers = [
    plane([0, 0, across, height], LUMA, 'nearest', { block: [4, 1], start: [0.5, 0.5], toY: row(0) }),
    plane([0, height, across, down], CHROMA, 'linear', {
      block: [4, 2],
      start: [0, 1],
      toU: row(1),
      toV: row(2),
    }),
  ];
  const size: Size = [across, height + down];
  return composite({ name: 'YUV', size, fullSize: size, content: 'data', format: 'rgba8', layers });
}

export interface Planes {
  readonly data: Uint8Array<ArrayBuffer>;
  readonly layout: { offset: number; stride: number }[];
}

/** Rearranges, in place, what `packYuv` drew into planes with no padding. */
export function toPlanes(bytes: Uint8Array<ArrayBuffer>, size: Size, format: 'I420' | 'NV12'): Planes {
  const [width, height] = size;
  const [across, down] = chromaSize(size);
  const padded = Math.ceil(width / 4) * 4;
  const lumaBytes = width * height;
  const planeBytes = across * down;
  const moveRows = (from: number, to: number, rows: number, length: number): void => {
    if (from === to && length === padded) return;
    for (let row = 0; row < rows; row++)
      bytes.copyWithin(to + row * length, from + row * padded, from + row * padded + length);
  };
  moveRows(0, 0, height, width);
  moveRows(padded * height, lumaBytes, down, 2 * across);

  const data = bytes.subarray(0, lumaBytes + 2 * planeBytes);
  const luma = { offset: 0, stride: width };
  if (format === 'NV12') return { data, layout: [luma, { offset: lumaBytes, stride: 2 * across }] };

  // Splitting the pairs here saves the GPU from reading the picture once for U and again for V.
  splitPairs(data.subarray(lumaBytes));
  const planeAt = (offset: number): Planes['layout'][0] => ({ offset, stride: across });
  return { data, layout: [luma, planeAt(lumaBytes), planeAt(lumaBytes + planeBytes)] };
}

let scratch = new Uint8Array(0);

/** Turns UVUV… into UU…VV…, in place. */
function splitPairs(pairs: Uint8Array): void {
  const count = pairs.length / 2;
  if (scratch.length < count) scratch = new Uint8Array(count);
  const [view, v] = [viewOf(pairs), viewOf(scratch)];
  let index = 0;
  // Four pairs at a time, and then the rest.
  for (; index + 4 <= count; index += 4) {
    const low = byPlane(view.getUint32(2 * index, true));
    const high = byPlane(view.getUint32(2 * index + 4, true));
    view.setUint32(index, (low & 0xffff) | (high << 16), true);
    v.setUint32(index, (low >>> 16) | (high & 0xffff0000), true);
  }
  for (; index < count; index++) [pairs[index], scratch[index]] = [pairs[2 * index]!, pairs[2 * index + 1]!];
  pairs.set(scratch.subarray(0, count), count);
}

function viewOf({ buffer, byteOffset, length }: Uint8Array): DataView {
  return new DataView(buffer, byteOffset, length);
}

/** UVUV as UUVV. */
function byPlane(word: number): number {
  return (word & 0xff0000ff) | ((word >>> 8) & 0xff00) | ((word & 0xff00) << 8);
}
