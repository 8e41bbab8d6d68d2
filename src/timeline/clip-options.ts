import { FramepipeError } from '../base/errors.js';
import { isKeyframes, type Animatable, type Keyframes } from '../base/keyframes.js';
import { checkOptions, type ParamSpec, type ParamSpecs } from '../base/params.js';
import type { Sound } from '../audio/index.js';
import type { Context, GraphNode } from '../core/index.js';
import { LAYER_PARAMS, type LayerOptions } from '../scene/layer-params.js';
import { effectOf, SWITCH_PARAMS, type SwitchOptions } from '../scene/transition-effects.js';

/** What a clip shows or plays: any node, or a sound. */
export type ClipSource = GraphNode | Sound;

/** How a clip takes over from the one before it. The default is a fade of 0.3 seconds. */
export type ClipTransition = Omit<SwitchOptions, 'clock' | 'signal'>;

/** When a clip is, and how it sounds. Times are in seconds. */
export interface ClipTiming {
  /**
   * When it begins. Default: where the last picture ends, less its `transition`, or for a sound where the last sound
   * ends. A clip with no end of its own begins at 0.
   */
  at?: number;
  /** The first moment that is used, in the source's time. Default 0. */
  from?: number;
  /** Where the part that is used ends, in the source's time. Default: the source's end. */
  to?: number;
  /** How long it lasts in the timeline. Without it, a still or a loop lasts until the timeline ends. */
  duration?: number;
  /** From 1/16 to 16. Pitch follows it. Default 1. */
  speed?: number;
  /** Repeats the part between `from` and `to`. */
  loop?: boolean;
  /** A gain from 0 to 16, or keyframes of one. Default 1. */
  volume?: number | Keyframes<number>;
  /** Silences it, and leaves `volume` as it is. */
  muted?: boolean;
  /** How long its picture and its sound take to appear. */
  fadeIn?: number;
  /** How long they take to go. */
  fadeOut?: number;
  /** From the clip that ends during it. The sound crosses over too. */
  transition?: ClipTransition;
  /** The time that its keyframes have reached when it begins. `split` sets it. Default 0. */
  keyframeOffset?: number;
}

/** For {@link Timeline.add} and {@link Clip.set}. Keyframes count from the clip's start. */
export type ClipOptions = ClipTiming & Animatable<LayerOptions>;

/** Eleven days. */
export const MAX_SECONDS = 1e6;

const SECONDS = { type: 'number', default: undefined, limits: [0, MAX_SECONDS] } as const;

export const VOLUME = { type: 'number', default: 1, limits: [0, 16] } as const;

export const TIMING = {
  at: SECONDS,
  from: SECONDS,
  to: SECONDS,
  duration: { ...SECONDS, limits: [1e-6, MAX_SECONDS] },
  speed: { type: 'number', default: 1, limits: [1 / 16, 16] },
  loop: { type: 'boolean', default: false },
  volume: VOLUME,
  muted: { type: 'boolean', default: false },
  fadeIn: SECONDS,
  fadeOut: SECONDS,
  transition: {
    type: 'custom',
    default: undefined,
    expected: "an object, such as { type: 'fade', duration: 0.5 }",
    check: (value: unknown) => (Object(value) === value && !Array.isArray(value) ? value : undefined),
  },
  keyframeOffset: { type: 'number', default: 0, limits: [-MAX_SECONDS, MAX_SECONDS] },
} as const satisfies ParamSpecs;

const OWNER = 'The clip';

/** A frozen copy with only what is set. A sound takes no layer's options. */
export function checkClipOptions(options: object, hasPicture: boolean, context: Context): ClipOptions {
  const specs: ParamSpecs = hasPicture ? { ...TIMING, ...LAYER_PARAMS } : TIMING;
  const entries = Object.entries(options).map(([name, value]: [string, unknown]): [string, unknown] => {
    const isAnimatable = name === 'volume' || (Object.hasOwn(specs, name) && !Object.hasOwn(TIMING, name));
    if (isKeyframes(value) && isAnimatable) value.checkFor(OWNER, name, specs[name]!, 'INVALID_ARGUMENT');
    else if (name === 'transition' && TIMING.transition.check(value))
      value = checkTransition(value as object, context);
    else {
      const known = Object.hasOwn(specs, name) ? { [name]: specs[name]! } : specs;
      const checked = checkOptions(OWNER, known, { [name]: value })[name];
      value = value === undefined ? value : checked;
    }
    return [name, value];
  });
  return Object.freeze(Object.fromEntries(entries.filter(([, value]) => value !== undefined)));
}

function checkTransition(given: object, context: Context): ClipTransition {
  if ('clock' in given)
    throw new FramepipeError(
      'INVALID_ARGUMENT',
      `${OWNER}'s transition follows the timeline. Leave out its clock.`,
    );
  const params = checkOptions(`${OWNER}'s transition`, SWITCH_PARAMS, given);
  effectOf(params, context);
  const names = Object.keys(given) as (keyof ClipTransition)[];
  return Object.freeze(Object.fromEntries(names.map((name) => [name, params[name]])));
}

export function durationOf(transition: ClipTransition | undefined): number {
  return !transition || transition.type === 'cut'
    ? 0
    : (transition.duration ?? SWITCH_PARAMS.duration.default);
}

/** A number, or what its keyframes give at a time. */
export function numberAt(value: number | Keyframes<number>, time: number, spec: ParamSpec): number {
  return typeof value === 'number' ? value : (value.valueAt(time, spec) as number);
}
