import { FramepipeError } from '../base/errors.js';
import type { Color } from '../base/geometry.js';
import type { Blend, GlName, Uniforms } from '../core/index.js';
import { checkOptions, type ParamSpecs } from '../base/params.js';
import { blendGlsl, isBlendMode, type BlendMode } from '../filters/blend/modes.js';

/** Each factor as the blend unit knows it, and as GLSL. The names are WebGPU's. */
const FACTORS = {
  zero: ['ZERO', 'vec4(0.0)'],
  one: ['ONE', 'vec4(1.0)'],
  src: ['SRC_COLOR', 'color'],
  'one-minus-src': ['ONE_MINUS_SRC_COLOR', '(1.0 - color)'],
  'src-alpha': ['SRC_ALPHA', 'color.a'],
  'one-minus-src-alpha': ['ONE_MINUS_SRC_ALPHA', '(1.0 - color.a)'],
  dst: ['DST_COLOR', 'backdrop'],
  'one-minus-dst': ['ONE_MINUS_DST_COLOR', '(1.0 - backdrop)'],
  'dst-alpha': ['DST_ALPHA', 'backdrop.a'],
  'one-minus-dst-alpha': ['ONE_MINUS_DST_ALPHA', '(1.0 - backdrop.a)'],
  'src-alpha-saturated': ['SRC_ALPHA_SATURATE', 'vec4(vec3(min(color.a, 1.0 - backdrop.a)), 1.0)'],
  constant: ['CONSTANT_COLOR', 'constant'],
  'one-minus-constant': ['ONE_MINUS_CONSTANT_COLOR', '(1.0 - constant)'],
} as const satisfies Record<string, readonly [GlName, string]>;

const OPERATIONS = {
  add: ['FUNC_ADD', '(SRC + DST)'],
  subtract: ['FUNC_SUBTRACT', '(SRC - DST)'],
  'reverse-subtract': ['FUNC_REVERSE_SUBTRACT', '(DST - SRC)'],
  min: [undefined, 'min(color, backdrop)'],
  max: [undefined, 'max(color, backdrop)'],
} as const satisfies Record<string, readonly [GlName | undefined, string]>;

/** What a {@link BlendComponent} multiplies by, under WebGPU's names. */
export type BlendFactor = keyof typeof FACTORS;
/** How a {@link BlendComponent} combines its two sides, under WebGPU's names. */
export type BlendOperation = keyof typeof OPERATIONS;

/** How colour, or alpha, is blended: `operation(source × srcFactor, destination × dstFactor)`. */
export interface BlendComponent {
  /** Default `add`. `min` and `max` ignore the factors. */
  readonly operation?: BlendOperation;
  /** Default `one`. */
  readonly srcFactor?: BlendFactor;
  /** Default `zero`. */
  readonly dstFactor?: BlendFactor;
}

/** Blending as a GPU states it. */
export interface RawBlend {
  /** For red, green and blue. */
  readonly color: BlendComponent;
  /** Defaults to the same as `color`. */
  readonly alpha?: BlendComponent;
  /** The colour that the `constant` factors use. Default transparent black. */
  readonly constant?: Color;
  /** With `false` the factors see the layer's straight colour, as in most OpenGL code. Default true. */
  readonly premultiplied?: boolean;
}

interface CheckedBlend extends Required<RawBlend> {
  readonly color: Required<BlendComponent>;
  readonly alpha: Required<BlendComponent>;
}

function checkComponent(value: unknown): Required<BlendComponent> {
  const factors = Object.keys(FACTORS) as BlendFactor[];
  const specs = {
    operation: { type: 'choice', options: Object.keys(OPERATIONS) as BlendOperation[], default: 'add' },
    srcFactor: { type: 'choice', options: factors, default: 'one' },
    dstFactor: { type: 'choice', options: factors, default: 'zero' },
  } as const;
  return checkOptions('A raw blend', specs, value);
}

const COMPONENT = {
  type: 'custom',
  default: undefined,
  expected: 'an object',
  check: checkComponent,
} as const;

const RAW_BLEND = {
  color: COMPONENT,
  alpha: COMPONENT,
  constant: { type: 'color', default: [0, 0, 0, 0] },
  premultiplied: { type: 'boolean', default: true },
} as const satisfies ParamSpecs;

export function checkBlendMode(value: unknown): BlendMode | CheckedBlend | undefined {
  if (typeof value === 'string') return isBlendMode(value) ? value : undefined;
  if (typeof value !== 'object' || !value) return;
  const { color, alpha, ...rest } = checkOptions('blendMode', RAW_BLEND, value);
  if (color) return Object.freeze({ color, alpha: alpha ?? color, ...rest });
  throw new FramepipeError(
    'INVALID_ARGUMENT',
    'blendMode has no color. Give it { color: { srcFactor, dstFactor } }.',
  );
}

/** How a layer's `color` meets what lies under it: in the blend unit, or in GLSL that reads the backdrop. */
export interface Blending {
  /** The last statements of the layer's function. */
  readonly glsl?: string;
  readonly helpers?: readonly string[];
  readonly uniforms?: Uniforms;
  readonly blend?: Blend;
  readonly backdrop?: boolean;
}

const UNIT_MODES: Partial<Record<BlendMode, Blend>> = {
  normal: 'over',
  screen: { factors: ['ONE', 'ONE_MINUS_SRC_COLOR', 'ONE', 'ONE_MINUS_SRC_ALPHA'] },
};

/** With `soft`, the GLSL before it has set `coverage` to the share of this pixel that is inside the layer. */
export function blendingOf(mode: BlendMode | CheckedBlend, soft: boolean): Blending {
  if (typeof mode === 'object') return rawBlending(mode, soft);
  const color = soft ? 'color * coverage' : 'color';
  const blend = UNIT_MODES[mode];
  if (blend) return { glsl: soft ? `return ${color};` : undefined, blend };
  const { call, helpers } = blendGlsl(mode);
  return { glsl: `return ${call}(backdrop, ${color});`, helpers, backdrop: true };
}

function rawBlending({ color, alpha, premultiplied, ...given }: CheckedBlend, soft: boolean): Blending {
  const [red, green, blue, opacity = 1] = given.constant;
  const constant = [red, green, blue, opacity] as const;
  const prepare = premultiplied ? '' : 'color.rgb /= max(color.a, 1e-6);\n';
  const [forColor, forAlpha] = [OPERATIONS[color.operation][0], OPERATIONS[alpha.operation][0]];
  const saturates = [color.dstFactor, alpha.dstFactor].includes('src-alpha-saturated');
  // The blend unit knows nothing of a pixel that is only partly covered.
  if (forColor && forAlpha && !soft && !saturates) {
    const factor = (name: BlendFactor): GlName => FACTORS[name][0];
    const factors = [
      factor(color.srcFactor),
      factor(color.dstFactor),
      factor(alpha.srcFactor),
      factor(alpha.dstFactor),
    ] as const;
    return {
      glsl: prepare && `${prepare}return color;`,
      blend: { factors, equations: [forColor, forAlpha], constant },
    };
  }
  const term = ({ operation, srcFactor, dstFactor }: Required<BlendComponent>): string =>
    OPERATIONS[operation][1]
      .replace('SRC', `color * ${FACTORS[srcFactor][1]}`)
      .replace('DST', `backdrop * ${FACTORS[dstFactor][1]}`);
  const result = `vec4(${term(color)}.rgb, ${term(alpha)}.a)`;
  const glsl = `${prepare}return ${soft ? `mix(backdrop, clamp(${result}, 0.0, 1.0), coverage)` : result};`;
  return { glsl, uniforms: { constant }, backdrop: true };
}
