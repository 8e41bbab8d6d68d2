import { mat3, vec3 } from 'gl-matrix';
import { UNIT_RECT, type Size } from '../../core/geometry.js';
import { draw } from '../../core/recipe/draw.js';
import type { Recipe } from '../../core/recipe/recipe.js';
import { yuvToRgb, type Matrix } from '../../core/yuv.js';

// Each texel holds four bytes of NV12. A luma texel reads four pixel centres. A chroma texel reads four
// pixel corners, and two neighbouring corners average to the 1-2-1 filter of a left-sited sample.
const PACK = `vec2 cell = floor(uv * cells);
bool isLuma = cell.y < imageSize.y;
vec2 first = isLuma ? vec2(4.0 * cell.x, cell.y) + 0.5 : vec2(4.0 * cell.x, 2.0 * (cell.y - imageSize.y) + 1.0);
first *= imagePixel;
vec2 next = vec2(imagePixel.x, 0.0);
mat4x3 rgb = mat4x3(
  image(first).rgb, image(first + next).rgb, image(first + 2.0 * next).rgb, image(first + 3.0 * next).rgb);
vec3 left = 0.5 * (rgb[0] + rgb[1]);
vec3 right = 0.5 * (rgb[2] + rgb[3]);
return isLuma ? toY * rgb + zero.x : vec4(dot(toU, left), dot(toV, left), dot(toU, right), dot(toV, right)) + zero.y;`;

function chromaSize([width, height]: Size): Size {
  return [Math.ceil(width / 2), Math.ceil(height / 2)];
}

/** An RGBA image whose bytes are `image` over black as NV12, in rows padded to four bytes. */
export function packYuv(image: Recipe, matrix: Matrix, fullRange: boolean): Recipe {
  const [width, height] = image.size;
  const cells: Size = [Math.ceil(width / 4), height + chromaSize(image.size)[1]];
  const decoding = yuvToRgb(matrix, fullRange, 8);
  const encoding = mat3.invert([], decoding.matrix)!;
  const row = (index: number): number[] => [0, 3, 6].map((column) => encoding[column + index]!);
  const zero = vec3.transformMat3([0, 0, 0], vec3.negate([0, 0, 0], decoding.offset), encoding);
  return draw({
    name: 'YUV',
    size: cells,
    inputs: { image: { image, reach: () => UNIT_RECT } },
    alpha: 'data',
    uniforms: { cells, toY: row(0), toU: row(1), toV: row(2), zero },
    glsl: PACK,
  });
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
  const chroma = data.subarray(lumaBytes);
  const v = new Uint8Array(planeBytes);
  for (let index = 0; index < planeBytes; index++) {
    v[index] = chroma[2 * index + 1]!;
    chroma[index] = chroma[2 * index]!;
  }
  chroma.set(v, planeBytes);
  const planeAt = (offset: number): Planes['layout'][0] => ({ offset, stride: across });
  return { data, layout: [luma, planeAt(lumaBytes), planeAt(lumaBytes + planeBytes)] };
}
