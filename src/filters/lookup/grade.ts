import type { ParamSpec } from '../../base/params.js';
import { draw, type Recipe } from '../../core/index.js';
import type { CubeLayout, TableLayout } from './layout.js';

/** A colour with no alpha, from 0 to 1. */
export type Rgb = readonly [red: number, green: number, blue: number];

/** The input colours at a cube's first and last entries. */
export type Domain = readonly [min: Rgb, max: Rgb];

export const UNIT_DOMAIN: Domain = [
  [0, 0, 0],
  [1, 1, 1],
];

export const INTENSITY = { type: 'number', default: 1, range: [0, 1] } as const satisfies ParamSpec;

/**
 * Both layouts are runs of red. One other channel, `wrapped`, goes from run to run and wraps after so many columns,
 * and the third, `straight`, goes down. So only one corner of a cell has to be found, and the rest are steps from it.
 *
 * The tetrahedron is the path through the cell that takes the axis with the largest fraction first. Where fractions
 * tie, the corner in doubt has no weight.
 */
function tetrahedral(layout: TableLayout): string {
  const [wrapped, straight] = layout === 'hald' ? 'gb' : 'bg';
  const corner = (steps: string): string =>
    `cube(first + ${steps}.r${straight} * strides + ${steps}.${wrapped} * nextRun).rgb`;
  return `vec3 place = clamp(image.rgb * scale + offset, 0.0, last);
    vec3 cell = min(floor(place), last - 1.0), f = place - cell;
    float row = floor((cell.${wrapped} + 0.5) * perColumn), column = cell.${wrapped} - row * columns;
    vec2 first = cell.r${straight} * strides + vec2(column, row) * run + halfTexel;
    vec2 nextRun = column < columns - 1.5 ? vec2(run.x, 0.0) : vec2(-column * run.x, run.y);
    float most = max(max(f.r, f.g), f.b), least = min(min(f.r, f.g), f.b), middle = f.r + f.g + f.b - most - least;
    vec3 one = step(most, f), two = 1.0 - step(f, vec3(least));
    vec3 graded = cube(first).rgb * (1.0 - most) + ${corner('one')} * (most - middle)
      + ${corner('two')} * (middle - least) + cube(first + strides + nextRun).rgb * least;
    return mix(image.rgb, graded, intensity);`;
}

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
  const inUv = (x: number, y: number): number[] => [x / size[0], y / size[1]];
  return draw({
    name,
    inputs: { image, cube: { image: cube, reach: Infinity, sampling: { filter: 'nearest' } } },
    rescaling: 'onDisplay',
    uniforms: {
      scale,
      offset: min.map((low, channel) => -low * scale[channel]!),
      last,
      intensity,
      columns,
      perColumn: 1 / columns,
      halfTexel: inUv(0.5, 0.5),
      strides: inUv(1, layout === 'hald' ? side / columns : 1),
      run: inUv(side, layout === 'hald' ? 1 : side),
    },
    glsl: tetrahedral(layout),
  });
}
