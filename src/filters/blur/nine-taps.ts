import type { ReadOptions } from '../../core/recipe/draw.js';
import type { Recipe } from '../../core/recipe/recipe.js';

const WEIGHTS = [0.05, 0.09, 0.12, 0.15, 0.18, 0.15, 0.12, 0.09, 0.05];

/** How many strides the outermost of the nine taps lies from the middle one. */
export const OUTERMOST = 4;

/** How to read `image` at taps that lie `spacing` of its pixels apart on an axis. Whole pixels are quicker to read. */
export function tapsOf(image: Recipe, spacing: number): ReadOptions {
  return {
    image,
    reach: OUTERMOST * spacing,
    sampling: { filter: Number.isInteger(spacing) ? 'nearest' : 'linear' },
  };
}

/** GLSL for each of nine taps, `stride` apart along a line through this pixel. Written out, since loops are dear. */
export function eachTap(glsl: (color: string, weight: number, index: number) => string): string[] {
  return WEIGHTS.map((weight, at) =>
    glsl(`image(uv + ${at - OUTERMOST}.0 * stride)`, weight, at - OUTERMOST),
  );
}

/** GLSL for their weighted mean. */
export function lineMean(): string {
  return eachTap((color, weight) => `${color} * ${weight}`).join(' + ');
}
