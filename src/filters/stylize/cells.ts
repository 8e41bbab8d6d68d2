import { grow, type Point } from '../../base/geometry.js';
import type { Uniforms } from '../../core/index.js';
import type { WarpPlan } from '../geometry/warp.js';

/** The parameter for the side of a square cell, in image widths. */
export const CELL_WIDTH = { type: 'number', default: 0.05, range: [0.001, 0.3], limits: [0, 100] } as const;

/** Pixel centres often lie exactly on a border, and rounding must not pick the side. */
const nudged = (point: string): string => `(${point} + 5e-7)`;

/** GLSL for `uv`, moved a hair off any border. */
export const NUDGED_UV = /* @__PURE__ */ nudged('uv');

/** GLSL for the centre of the cell that holds a point. */
export const cellCenter = (point: string): string => `(floor(${nudged(point)} / cell) + 0.5) * cell`;

/** GLSL for the centre of this pixel's cell. */
export const CELL_CENTER = /* @__PURE__ */ cellCenter('uv');

/** The size of a square cell, in 0…1 of the image. */
export function cellOf(width: number, aspect: Point): Point {
  const side = Math.max(width, 1e-6);
  return [side, side / aspect[1]];
}

export function reachOf([width, height]: Point): WarpPlan['reach'] {
  return (area) => grow(area, width / 2, height / 2);
}

/** Lays square cells from the top left, and gives their size as the uniform `cell`. */
export function planCells(width: number, aspect: Point, uniforms?: Uniforms): WarpPlan {
  const cell = cellOf(width, aspect);
  return { uniforms: { ...uniforms, cell }, reach: reachOf(cell) };
}
