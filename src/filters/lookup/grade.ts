import type { ParamSpec } from '../../core/params.js';
import { draw } from '../../core/recipe/draw.js';
import type { Recipe } from '../../core/recipe/recipe.js';
import type { CubeLayout } from './layout.js';

/** A colour with no alpha, from 0 to 1. */
export type Rgb = readonly [red: number, green: number, blue: number];

/** The input colours at a cube's first and last entries. */
export type Domain = readonly [min: Rgb, max: Rgb];

export const UNIT_DOMAIN: Domain = [
  [0, 0, 0],
  [1, 1, 1],
];

export const INTENSITY = { type: 'number', default: 1, range: [0, 1] } as const satisfies ParamSpec;

// Both layouts are runs of red that wrap after so many columns. It is all whole numbers, so it is exact.
const CUBE_TEXEL = `vec2 cubeTexel(vec3 entry, vec4 strides, vec3 grid) {
  float run = dot(entry.gb, strides.xy), row = floor((run + 0.5) * grid.z);
  return vec2(entry.r + (run - row * grid.y) * grid.x, row * strides.z + entry.g * strides.w) + 0.5;
}`;

const entryAt = (entry: string): string => `cube(cubeTexel(${entry}, strides, grid) * cubePixel).rgb`;

// The tetrahedron is the path through the cell that takes the axis with the largest fraction first.
// Where fractions tie, the corner in doubt has no weight.
const TETRAHEDRAL = `vec3 place = clamp(image.rgb * scale + offset, 0.0, last);
  vec3 cell = min(floor(place), last - 1.0), f = place - cell;
  float most = max(max(f.r, f.g), f.b), least = min(min(f.r, f.g), f.b), middle = f.r + f.g + f.b - most - least;
  vec3 graded = ${entryAt('cell')} * (1.0 - most) + ${entryAt('cell + step(most, f)')} * (most - middle)
    + ${entryAt('cell + 1.0 - step(f, vec3(least))')} * (middle - least) + ${entryAt('cell + 1.0')} * least;
  return mix(image.rgb, graded, intensity);`;

/** Looks `image` up in `cube`. It takes four exact reads, so it needs no filtering of float textures. */
export function grade(
  name: string,
  image: Recipe,
  cube: Recipe,
  { layout, side, size }: CubeLayout,
  intensity: number,
  [min, max]: Domain = UNIT_DOMAIN,
): Recipe {
  const [last, columns] = [side - 1, size[0] / side];
  const scale = min.map((low, channel) => last / (max[channel]! - low));
  return draw({
    name,
    inputs: { image, cube: { image: cube, reach: Infinity, sampling: { filter: 'nearest' } } },
    rescaling: 'onDisplay',
    helpers: [CUBE_TEXEL],
    uniforms: {
      scale,
      offset: min.map((low, channel) => -low * scale[channel]!),
      last,
      intensity,
      strides: layout === 'hald' ? [1, side, 1, 0] : [0, 1, side, 1],
      grid: [side, columns, 1 / columns],
    },
    glsl: TETRAHEDRAL,
  });
}
