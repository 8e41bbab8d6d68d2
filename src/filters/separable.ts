import type { Point } from '../base/geometry.js';
import type { Recipe } from '../core/index.js';

export type Axis = 0 | 1;

/** Runs a one-dimensional filter down the image and then across it. */
export function separable(image: Recipe, pass: (input: Recipe, axis: Axis) => Recipe): Recipe {
  return pass(pass(image, 1), 0);
}

/** A pair with `value` on the axis and `other` off it. */
export function along(axis: Axis, value: number, other = 0): Point {
  return axis ? [other, value] : [value, other];
}
