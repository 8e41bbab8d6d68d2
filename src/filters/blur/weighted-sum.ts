import type { Rect } from '../../core/geometry.js';
import { draw, type DrawOptions } from '../../core/recipe/draw.js';
import type { Recipe } from '../../core/recipe/recipe.js';

/** Two bilinear reads, at an offset in pixels and opposite it, and the share of the result that each has. */
export type TapPair = readonly [x: number, y: number, weight: number];

export interface SumOptions extends Pick<DrawOptions, 'size' | 'format'> {
  readonly window?: Rect;
  /** The share of a read with no offset. */
  readonly middle?: number;
}

const PAIRS = ['a', 'b', 'c', 'd'];

export const MAX_PAIRS = PAIRS.length;

/** Texture units place a read to 1/256 of a pixel. Between two such places, tiles could round it differently. */
const snapped = (pixels: number): number => Math.round(pixels * 256) / 256;

const both = (pair: string): string =>
  `(image(imageUv - ${pair}.xy) + image(imageUv + ${pair}.xy)) * ${pair}.z`;

const SUM = `vec4 sum = ${both('a')};
if (middle > 0.0) sum += image(imageUv) * middle;
if (b.z > 0.0) sum += ${both('b')};
if (c.z > 0.0) sum += ${both('c')};
if (d.z > 0.0) sum += ${both('d')};
return sum;`;

/**
 * A weighted sum of up to nine reads, of which those with no weight are skipped. Shrinking and blurring are
 * both this one shader with other numbers, so a slider compiles nothing. It has no loop, which would cost a
 * software rasteriser as much as the reads.
 */
export function weightedSum(
  name: string,
  image: Recipe,
  pairs: readonly TapPair[],
  { size, format, window = [0, 0, 1, 1], middle = 0 }: SumOptions = {},
): Recipe {
  const [width, height] = image.size;
  const uniforms = PAIRS.map((pair, index) => {
    const [x, y, weight] = pairs[index] ?? [0, 0, 0];
    return [pair, [snapped(x) / width, snapped(y) / height, weight]] as const;
  });
  const reach = Math.max(...pairs.flatMap(([x, y]) => [Math.abs(x), Math.abs(y)]));
  return draw({
    name,
    size,
    format,
    inputs: { image: { image, reach, window } },
    alpha: 'premultiplied',
    opaque: image.content === 'opaque',
    uniforms: { ...Object.fromEntries(uniforms), middle },
    glsl: SUM,
  });
}
