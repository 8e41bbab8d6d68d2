import type { Point } from '../../base/geometry.js';
import type { Reach, ReadOptions, Recipe } from '../../core/index.js';
import { filterAt } from '../sampling.js';

const WEIGHTS = [0.05, 0.09, 0.12, 0.15, 0.18, 0.15, 0.12, 0.09, 0.05];

/** How many strides the outermost of the nine taps lies from the middle one. */
export const OUTERMOST = 4;

/**
 * The inputs by which `eachTap` reads `image`, at taps that lie `stride` of its pixels apart. Whole pixels are
 * quicker to read, and at a stride of halves every other tap is on one.
 */
export function tapsOf(
  image: Recipe,
  stride: Point,
  reach: Reach = OUTERMOST * Math.max(...stride),
): Record<string, ReadOptions> {
  const readAt = (strides: number): ReadOptions => ({
    image,
    reach,
    sampling: { filter: filterAt(stride.map((side) => strides * side)) },
  });
  return { image: readAt(2), odd: readAt(1) };
}

/** GLSL for each of nine taps, `stride` apart along a line through this pixel. Written out, since loops are expensive. */
export function eachTap(
  glsl: (color: string, weight: number, index: number) => string,
  odd = 'odd',
): string[] {
  return WEIGHTS.map((weight, at) =>
    glsl(`${at % 2 ? odd : 'image'}(uv + ${at - OUTERMOST}.0 * stride)`, weight, at - OUTERMOST),
  );
}

/** GLSL for their weighted mean. `odd` names another input for the odd taps. */
export function lineMean(odd?: string): string {
  return eachTap((color, weight) => `${color} * ${weight}`, odd).join(' + ');
}
