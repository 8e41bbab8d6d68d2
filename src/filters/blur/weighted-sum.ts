import type { Rect } from '../../core/geometry.js';
import { draw, type DrawOptions } from '../../core/recipe/draw.js';
import type { Recipe } from '../../core/recipe/recipe.js';

/** A bilinear read at an offset in pixels, and its share of the result. */
export type WeightedTap = readonly [x: number, y: number, weight: number];

export interface SumOptions extends Pick<DrawOptions, 'size' | 'format'> {
  readonly window?: Rect;
}

const ALWAYS = ['a', 'b', 'c', 'd', 'e'];
const IF_WIDE = ['f', 'g', 'h', 'i'];

const sumOf = (taps: string[]): string =>
  taps.map((tap) => `image(imageUv + ${tap}.xy) * ${tap}.z`).join(' + ');

/**
 * A weighted sum of up to nine reads. Shrinking and blurring are both this one shader with other numbers,
 * so a slider compiles nothing. It has no loop, which would cost a software rasteriser as much as the reads.
 */
export function weightedSum(
  name: string,
  image: Recipe,
  taps: readonly WeightedTap[],
  { size, format, window = [0, 0, 1, 1] }: SumOptions = {},
): Recipe {
  const [width, height] = image.size;
  const uniforms = [...ALWAYS, ...IF_WIDE].map((tap, index) => {
    const [x, y, weight] = taps[index] ?? [0, 0, 0];
    return [tap, [x / width, y / height, weight]] as const;
  });
  const reach = Math.max(...taps.flatMap(([x, y]) => [Math.abs(x), Math.abs(y)]));
  return draw({
    name,
    size,
    format,
    inputs: { image: { image, reach, window } },
    alpha: 'premultiplied',
    opaque: image.content === 'opaque',
    uniforms: { ...Object.fromEntries(uniforms), wide: taps.length > ALWAYS.length },
    glsl: `vec4 sum = ${sumOf(ALWAYS)};
      if (wide) sum += ${sumOf(IF_WIDE)};
      return sum;`,
  });
}
