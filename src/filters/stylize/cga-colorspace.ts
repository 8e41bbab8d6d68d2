import { grow, type Point } from '../../base/geometry.js';
import { defineWarp } from '../geometry/warp.js';
import { NUDGED_UV } from './cells.js';

const GRID: Point = [200, 320];

// Each ink comes with its squared distance, and the earlier one wins a tie.
const NEAREST_INK = `vec4 nearerInk(vec4 best, vec3 ink, vec3 color) {
  float away = dot(color - ink, color - ink);
  return away < best.w ? vec4(ink, away) : best;
}`;

/** Black, white, cyan and magenta on a 200×320 grid, as on a CGA screen. */
export const cgaColorspace = defineWarp({
  name: 'cgaColorspace',
  helpers: [NEAREST_INK],
  plan: () => ({ uniforms: { grid: GRID }, reach: (area) => grow(area, 1 / GRID[0], 1 / GRID[1]) }),
  glsl: `vec4 cell = image(floor(${NUDGED_UV} * grid) / grid);
    vec3 color = cell.rgb / max(cell.a, 1e-4);
    vec4 best = nearerInk(vec4(0.0, 0.0, 0.0, dot(color, color)), vec3(1.0), color);
    best = nearerInk(best, vec3(1.0 / 3.0, 1.0, 1.0), color);
    best = nearerInk(best, vec3(1.0, 1.0 / 3.0, 1.0), color);
    return vec4(best.rgb, 1.0) * cell.a;`,
});
