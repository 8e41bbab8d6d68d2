import {
  defineFilter,
  draw,
  identifiersIn,
  uniformsOf,
  type DrawOptions,
  type FilterFactory,
  type ReadOptions,
  type Recipe,
  type Uniforms,
} from '../../core/index.js';
import type { Point } from '../../base/geometry.js';
import type { Params, ParamSpecs } from '../../base/params.js';
import { filterAt } from '../sampling.js';

export const SPACING = {
  /** The distance to the neighbours beside a pixel, in 0…1 of the image. Left out, one full-size pixel. */
  texelWidth: { type: 'number', default: undefined, range: [0, 0.05], limits: [0, 1] },
  /** The same for those above and below. */
  texelHeight: { type: 'number', default: undefined, range: [0, 0.05], limits: [0, 1] },
} as const satisfies ParamSpecs;

export type Spacing = Partial<Params<typeof SPACING>>;

/** The names by which GLSL knows the nine pixels, row by row. */
export const NEIGHBOURS = [
  'upLeft',
  'up',
  'upRight',
  'left',
  'here',
  'right',
  'downLeft',
  'down',
  'downRight',
];

/** One GLSL function of `NEIGHBOURS`. It may also read `image(uv + spacing * offset)`. */
export interface Neighbourhood extends Pick<DrawOptions, 'name' | 'helpers' | 'uniforms'> {
  /** `opaque`, the default, sees the image over black and its result has alpha 1. The others are as for `draw`. */
  readonly alpha?: 'opaque' | 'kept' | 'premultiplied';
  /** It compares pixels, so in a reduced preview it looks a whole pixel away and not a fraction of one. */
  readonly ranks?: boolean;
  /** A GLSL condition on `here`. Where it fails the result is black, and no neighbour is read. */
  readonly only?: string;
  readonly glsl: string;
}

/** The distance between neighbours, and how to read `image` up to `steps` of them away. */
export function spaced(
  image: Recipe,
  { texelWidth, texelHeight }: Spacing,
  steps = 1,
  ranks = false,
): { spacing: Point; read: ReadOptions } {
  const [width, height] = ranks ? image.size : image.fullSize;
  const spacing: Point = [texelWidth ?? 1 / width, texelHeight ?? 1 / height];
  const pixels = [spacing[0] * image.size[0], spacing[1] * image.size[1]];
  // Exact texels also keep ties between equal neighbours.
  const filter = filterAt(pixels);
  return { spacing, read: { image, reach: steps * Math.max(...pixels), sampling: { filter } } };
}

export function neighbourhood(
  image: Recipe,
  given: Spacing,
  { alpha = 'opaque', ranks, only, glsl, ...options }: Neighbourhood,
): Recipe {
  const { spacing, read } = spaced(image, given, 1, ranks);
  const used = identifiersIn(glsl);
  const reads = NEIGHBOURS.map((name, index) =>
    used.has(name) && name !== 'here'
      ? `vec4 ${name} = image(uv + spacing * vec2(${(index % 3) - 1}, ${Math.floor(index / 3) - 1}));`
      : '',
  );
  const here = only || used.has('here') ? 'vec4 here = image(uv);' : '';
  return draw({
    ...options,
    inputs: { image: read },
    alpha: alpha === 'opaque' ? 'premultiplied' : alpha,
    opaque: alpha === 'opaque' || image.content === 'opaque',
    uniforms: { ...options.uniforms, spacing },
    glsl: `${here} ${only ? `if (!(${only})) return vec4(0.0);` : ''} ${reads.join(' ')}${glsl}`,
  });
}

interface Definition<Specs extends ParamSpecs> extends Omit<Neighbourhood, 'uniforms'> {
  readonly params?: Specs;
  /** Defaults to the parameters themselves. */
  readonly uniforms?: (params: Params<Specs>) => Uniforms;
}

/** Makes a filter of one 3×3 neighbourhood, which also takes `SPACING`. */
/* @__NO_SIDE_EFFECTS__ */
export function defineNeighbourhood<const Specs extends ParamSpecs = Record<never, never>>({
  params: specs = {} as Specs,
  uniforms = (params) => uniformsOf(specs, params),
  ...step
}: Definition<Specs>): FilterFactory<Specs & typeof SPACING, never> {
  return defineFilter({
    name: step.name,
    params: { ...specs, ...SPACING },
    build: (params, [image]) =>
      neighbourhood(image, params, { ...step, uniforms: uniforms(params as Params<Specs>) }),
  });
}
