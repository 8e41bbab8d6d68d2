import { grow, type Point } from '../../core/geometry.js';
import type { Uniforms } from '../../core/recipe/recipe.js';
import type { WarpPlan } from '../geometry/warp.js';

/** The parameter for the side of a square cell, in image widths. */
export const CELL_WIDTH = { type: 'number', default: 0.05, range: [0.001, 0.3], limits: [0, 100] } as const;

/** GLSL for `uv`, moved a hair: pixel centres often lie exactly on a border, and rounding must not pick the side. */
export const NUDGED_UV = '(uv + 5e-7)';

/** GLSL for the centre of this pixel's cell. */
export const CELL_CENTER = `(floor(${NUDGED_UV} / cell) + 0.5) * cell`;

/** Lays square cells from the top left, and gives their size as the uniform `cell`. */
export function planCells(width: number, aspect: Point, uniforms?: Uniforms): WarpPlan {
  const side = Math.max(width, 1e-6);
  const cell: Point = [side, side / aspect[1]];
  return { uniforms: { ...uniforms, cell }, reach: (area) => grow(area, cell[0] / 2, cell[1] / 2) };
}
