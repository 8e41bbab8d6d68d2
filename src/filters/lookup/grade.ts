import type { ParamSpec } from '../../base/params.js';
import { converted } from '../../color/convert.js';
import { THROUGH_CURVES, type Curves } from '../../color/curves.js';
import { MIRRORED_CURVE } from '../../color/glsl.js';
import { draw, table, type Recipe, type Uniforms } from '../../core/index.js';
import type { WorkingSpace } from '../../media/color/gamut.js';
import { exactly } from '../reduction/blocks.js';
import type { CubeLayout, TableLayout } from './layout.js';

/** A colour with no alpha, from 0 to 1. */
export type Rgb = readonly [red: number, green: number, blue: number];

/** The input colours at a table's first and last entries. */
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
  return `vec3 place = clamp(color * scale + offset, 0.0, last);
    vec3 cell = min(floor(place), last - 1.0), f = place - cell;
    float row = floor((cell.${wrapped} + 0.5) * perColumn), column = cell.${wrapped} - row * columns;
    vec2 first = cell.r${straight} * strides + vec2(column, row) * run + halfTexel;
    vec2 nextRun = column < columns - 1.5 ? vec2(run.x, 0.0) : vec2(-column * run.x, run.y);
    float most = max(max(f.r, f.g), f.b), least = min(min(f.r, f.g), f.b), middle = f.r + f.g + f.b - most - least;
    vec3 one = step(most, f), two = 1.0 - step(f, vec3(least));
    color = cube(first).rgb * (1.0 - most) + ${corner('one')} * (most - middle)
      + ${corner('two')} * (middle - least) + cube(first + strides + nextRun).rgb * least;`;
}

/** A 1D table, a 3D one, or the first as a shaper before the second. */
export interface Tables {
  readonly shaper?: { readonly curves: Curves; readonly domain: Domain };
  readonly cube?: {
    /** Texels in memory, or an image in the graph. */
    readonly entries: Uint8Array | Float32Array | Recipe;
    readonly layout: CubeLayout;
    readonly domain: Domain;
  };
}

export interface GradeOptions {
  readonly name: string;
  readonly intensity: number;
  readonly colorSpace: WorkingSpace;
}

/** `color * scale + offset` runs from 0 to `last` over the domain. */
function spanning([min, max]: Domain, last: number): { scale: number[]; offset: number[] } {
  const scale = min.map((low, channel) => last / (max[channel]! - low));
  return { scale, offset: min.map((low, channel) => -low * scale[channel]!) };
}

function shaperUniforms({ curves, domain }: NonNullable<Tables['shaper']>): Uniforms {
  const { scale, offset } = spanning(domain, 1);
  return { shaperScale: scale, shaperOffset: offset, lastEntry: curves.entries - 1 };
}

function cubeUniforms({ layout: { layout, side, size }, domain }: NonNullable<Tables['cube']>): Uniforms {
  const [last, columns] = [side - 1, size[0] / side];
  const inUv = (x: number, y: number): number[] => [x / size[0], y / size[1]];
  return {
    ...spanning(domain, last),
    last,
    columns,
    perColumn: 1 / columns,
    halfTexel: inUv(0.5, 0.5),
    strides: inUv(1, layout === 'hald' ? side / columns : 1),
    run: inUv(side, layout === 'hald' ? 1 : side),
  };
}

/**
 * Looks `image` up in tables that were made for sRGB. Every read is exact, so it needs no filtering of float
 * textures. It is one stage, since a shaper may give values that 8 bits between two stages would clip.
 */
export function grade(
  image: Recipe,
  { shaper, cube }: Tables,
  { name, intensity, colorSpace }: GradeOptions,
): Recipe {
  const lines = [
    `vec3 source = ${converted('image.rgb', colorSpace, 'srgb')}, color = source;`,
    shaper ? `color = color * shaperScale + shaperOffset;\n${THROUGH_CURVES}` : '',
    cube ? tetrahedral(cube.layout.layout) : '',
    `return ${converted('mix(source, color, intensity)', 'srgb', colorSpace)};`,
  ];
  return draw({
    name,
    inputs: {
      image,
      ...(shaper && { curves: shaper.curves.input }),
      ...(cube && {
        cube: exactly(
          ArrayBuffer.isView(cube.entries) ? table(cube.entries, cube.layout.size) : cube.entries,
          Infinity,
        ),
      }),
    },
    rescaling: 'onDisplay',
    helpers: colorSpace === 'srgb' ? [] : MIRRORED_CURVE,
    uniforms: { intensity, ...(shaper && shaperUniforms(shaper)), ...(cube && cubeUniforms(cube)) },
    glsl: lines.join('\n'),
  });
}
