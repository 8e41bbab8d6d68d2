import {
  fitRect,
  premultiply,
  sameNumbers,
  type Color,
  type Fit,
  type Point,
  type Size,
} from '../base/geometry.js';
import type { Abortable } from '../base/abort.js';
import { FramepipeError, show } from '../base/errors.js';
import {
  composite,
  createStage,
  draw,
  type BaseNode,
  type Context,
  type Description,
  type GraphNode,
  type Inputs,
  type Layer,
  type Recipe,
  type Uniforms,
} from '../core/index.js';
import { framed } from '../readback/letterbox.js';
import type { Params, ParamSpecs } from '../base/params.js';
import { LUMINANCE } from '../filters/luminance.js';
import { NODE } from './specs.js';
import { FilterEffect, isTransitionFilter } from './transition-filter.js';

const DIRECTIONS = { left: [-1, 0], right: [1, 0], up: [0, -1], down: [0, 1] } as const;

const TYPES = ['cut', 'fade', 'fade-through-color', 'slide', 'swipe', 'luma-wipe', 'stinger'] as const;

export const SWITCH_PARAMS = {
  type: {
    type: 'custom',
    default: 'fade',
    expected: `a filter, or one of ${TYPES.map(show).join(', ')}`,
    check: (value: unknown) => (isTransitionFilter(value) ? value : TYPES.find((type) => type === value)),
  },
  duration: { type: 'number', default: 0.3, limits: [0, 86_400] },
  clock: {
    type: 'custom',
    default: 'real',
    expected: "'real', 'manual', or a node whose frames tell the time",
    check: (value: unknown): 'real' | 'manual' | GraphNode | undefined =>
      value === 'real' || value === 'manual' ? value : NODE.check(value),
  },
  easing: { type: 'choice', options: ['linear', 'ease-in-out'], default: 'linear' },
  color: { type: 'color', default: [0, 0, 0] },
  cutAt: { type: 'number', default: 0.5, limits: [0.001, 0.999] },
  direction: { type: 'choice', options: ['left', 'right', 'up', 'down'], default: 'left' },
  reveal: { type: 'boolean', default: false },
  matte: NODE,
  softness: { type: 'number', default: 0.05, limits: [0, 1] },
  invert: { type: 'boolean', default: false },
  overlay: NODE,
} as const satisfies ParamSpecs;

export type SwitchParams = Params<typeof SWITCH_PARAMS>;

/** For {@link Transition.switchTo}. */
export interface SwitchOptions extends Abortable {
  /**
   * Default `fade`. Any filter with two inputs and `progress` will do too: its factory, or a filter whose
   * parameters are to be used.
   */
  type?: SwitchParams['type'];
  /** In seconds. Default 0.3. */
  duration?: number;
  /** Real time, which is the default; `manual`, for `progress` alone; or the time of a node's frames. */
  clock?: SwitchParams['clock'];
  /** Default `linear`. */
  easing?: SwitchParams['easing'];
  /** What `fade-through-color` passes through. Default black. */
  color?: Color;
  /** The progress at which the colour is full, or at which the picture under a stinger changes. Default 0.5. */
  cutAt?: number;
  /** Which way a slide or a swipe moves. Default `left`. */
  direction?: SwitchParams['direction'];
  /** A swipe moves the old picture away, instead of the new one in. */
  reveal?: boolean;
  /** A luma wipe's picture. Its dark parts change first. */
  matte?: GraphNode;
  /** The width of a luma wipe's edge, in levels from 0 to 1. Default 0.05. */
  softness?: number;
  /** A luma wipe's light parts change first. */
  invert?: boolean;
  /** A stinger's animation: any node with alpha. Start its playback yourself. */
  overlay?: GraphNode;
}

/** The image at `size`. With no image, transparent. */
export function fitted(image: Recipe | undefined, size: Size, fit: Fit): Recipe {
  if (!image)
    return draw({ name: 'nothing', size, fullSize: size, alpha: 'premultiplied', glsl: 'return vec4(0.0);' });
  if (sameNumbers(image.fullSize, size)) return image;
  return framed(image, {
    name: 'fit',
    size,
    placed: fitRect(image.fullSize, size, fit),
    background: [0, 0, 0, 0],
  });
}

/** How one switch looks. */
export interface Effect {
  /** What it reads besides the two pictures, such as a matte. */
  readonly nodes: readonly (BaseNode | undefined)[];
  /** One moment, before easing. `from` and `to` have that size, and `extras` are the images of `nodes`. */
  at(progress: number, size: Size, from: Recipe, to: Recipe, extras: Inputs): Description;
}

/** Throws if the type lacks what it needs. */
export function effectOf(params: SwitchParams, context: Context): Effect {
  const { type, easing } = params;
  const eased = (linear: number): number =>
    easing === 'linear' ? linear : linear * linear * (3 - 2 * linear);
  if (typeof type !== 'string') {
    const filter = new FilterEffect(type, context);
    return {
      nodes: filter.nodes,
      at(progress, size, from, to, extras) {
        const { image, outputs } = filter.describe(eased(progress), progress * params.duration, [
          from,
          to,
          ...extras,
        ]);
        return { image: fitted(image, size, 'fill'), outputs };
      },
    };
  }
  const needed = type === 'luma-wipe' ? 'matte' : type === 'stinger' ? 'overlay' : undefined;
  if (needed && !params[needed])
    throw new FramepipeError(
      'INVALID_ARGUMENT',
      `A ${type} has no ${needed}. Give it a node as { ${needed} }.`,
    );
  return {
    nodes: needed ? [params[needed]] : [],
    at: (progress, size, from, to, [extra]) => ({
      image: builtIn({ ...params, type }, eased(progress), size, from, to, extra),
    }),
  };
}

type BuiltInParams = SwitchParams & { readonly type: string };

function builtIn(
  params: BuiltInParams,
  progress: number,
  size: Size,
  from: Recipe,
  to: Recipe,
  extra?: Recipe,
): Recipe {
  const { type: name, cutAt } = params;
  const opaque = from.content === 'opaque' && to.content === 'opaque';
  const mix = (inputs: Record<string, Recipe>, uniforms: Uniforms, glsl: string, isOpaque = opaque): Recipe =>
    draw({
      name,
      size,
      fullSize: size,
      inputs,
      uniforms,
      glsl,
      helpers: [LUMINANCE],
      alpha: 'premultiplied',
      opaque: isOpaque,
    });
  const image = progress < cutAt ? from : to;

  if (name === 'slide' || name === 'swipe') {
    const layers = movedLayers(params, progress, size, from, to);
    return composite({ name, size, fullSize: size, content: opaque ? 'opaque' : 'premultiplied', layers });
  }
  if (name === 'fade-through-color') {
    const color = premultiply(params.color);
    const amount = progress < cutAt ? progress / cutAt : (1 - progress) / (1 - cutAt);
    return mix({ image }, { color, amount }, 'return mix(image, color, amount);', opaque && color[3] === 1);
  }
  if (name === 'stinger')
    return mix(
      { image, overlay: fitted(extra, size, 'cover') },
      {},
      'return overlay + image * (1.0 - overlay.a);',
    );
  if (name === 'luma-wipe' && extra) {
    const softness = Math.max(params.softness, 1e-3);
    const glsl = `float turn = abs(float(invert) - clamp(luminance(matte.rgb), 0.0, 1.0));
return mix(from, to, clamp((front - turn) / softness, 0.0, 1.0));`;
    return mix(
      { from, to, matte: extra },
      { front: progress * (1 + softness), softness, invert: params.invert },
      glsl,
    );
  }
  return mix({ from, to }, { progress }, 'return mix(from, to, progress);');
}

/** They replace each other rather than blend, so translucent pictures end exactly as the new one alone. */
function movedLayers(
  { type, direction, reveal }: BuiltInParams,
  progress: number,
  size: Size,
  from: Recipe,
  to: Recipe,
): Layer[] {
  const [across, down] = DIRECTIONS[direction];
  const length = size[across ? 0 : 1];
  const travelled = Math.round(progress * length);
  const layer = (image: Recipe, distance: number): Layer => {
    const corner: Point = [across * distance, down * distance];
    return {
      stage: createStage({ name: type, size, inputs: { image }, presents: true }),
      at: [...corner, ...size],
    };
  };
  if (type === 'swipe' && reveal) return [layer(to, 0), layer(from, travelled)];
  return [layer(from, type === 'slide' ? travelled : 0), layer(to, travelled - length)];
}
