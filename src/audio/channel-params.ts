import { FramepipeError } from '../base/errors.js';
import { isKeyframes, type Keyframes } from '../base/keyframes.js';
import { withChanges, type ParamSpecs } from '../base/params.js';
import { GraphNode } from '../core/index.js';
import type { ChannelState } from '../media/sound/sound-state.js';

/** The part of a `Transition` that a channel follows. */
export interface TransitionLike {
  shareOf(node: GraphNode): number;
}

/** How a {@link Channel} is mixed. */
export interface ChannelParams {
  /** A gain from 0 to 16, or keyframes of one in the mixer's time. Default 1. */
  readonly volume: number | Keyframes<number>;
  /** Silences it, and leaves `volume` as it is. */
  readonly muted: boolean;
  /** How much later its sound comes, from 0 to 120 seconds, or keyframes of that. */
  readonly delay: number | Keyframes<number>;
  /** Whether it is heard on this device too. Default: only for files and gifts, so never for a microphone. */
  readonly monitor: boolean;
  /** It is heard as much as its picture is on show in this transition, and so fades with it. */
  readonly transition: TransitionLike | undefined;
  /** The picture that it goes with in `transition`. Default: the source's own. */
  readonly scene: GraphNode | undefined;
}

/** For {@link Mixer.add} and {@link Channel.set}. */
export type ChannelOptions = Partial<ChannelParams>;

const isTransition = (value: unknown): value is TransitionLike => 'shareOf' in Object(value);

const VOLUME = { type: 'number', default: 1, limits: [0, 16] } as const;

const DELAY = { type: 'number', default: 0, limits: [0, 120] } as const;

type Level = number | Keyframes<number>;

interface LevelSpec {
  readonly type: 'custom';
  readonly default: Level;
  readonly expected: string;
  readonly check: (value: unknown) => Level | undefined;
}

function orKeyframes(name: string, spec: typeof VOLUME | typeof DELAY): LevelSpec {
  const [least, most] = spec.limits;
  return {
    type: 'custom',
    default: spec.default,
    expected: `a finite number from ${least} to ${most}, or keyframes`,
    check(value: unknown): Level | undefined {
      if (!isKeyframes(value))
        return typeof value === 'number' && value >= least && value <= most ? value : undefined;
      value.checkFor('Channel', name, spec);
      return value as Keyframes<number>;
    },
  };
}

const PARAMS = {
  volume: /* @__PURE__ */ orKeyframes('volume', VOLUME),
  muted: { type: 'boolean', default: false },
  delay: /* @__PURE__ */ orKeyframes('delay', DELAY),
  monitor: { type: 'boolean', default: false },
  transition: {
    type: 'custom',
    default: undefined,
    expected: 'a Transition',
    check: (value: unknown) => (isTransition(value) ? value : undefined),
  },
  scene: {
    type: 'custom',
    default: undefined,
    expected: 'a node, such as a Scene',
    check: (value: unknown) => (value instanceof GraphNode ? value : undefined),
  },
} as const satisfies ParamSpecs;

export type ChannelSpecs = Omit<typeof PARAMS, 'monitor' | 'scene'> & {
  readonly monitor: { readonly type: 'boolean'; readonly default: boolean };
  readonly scene: Omit<typeof PARAMS.scene, 'default'> & { readonly default: GraphNode | undefined };
};

/** Two of the defaults depend on the source. */
export function specsFor(source: unknown, monitor: boolean): ChannelSpecs {
  const scene = PARAMS.scene.check(source);
  return {
    ...PARAMS,
    monitor: { type: 'boolean', default: monitor },
    scene: { ...PARAMS.scene, default: scene },
  };
}

/** A volume that is keyframes, as a gain for each time. */
export function envelopeOf(volume: ChannelParams['volume']): ((time: number) => number) | undefined {
  return typeof volume === 'number' ? undefined : (time) => volume.valueAt(time, VOLUME) as number;
}

export function delayOf(delay: Level): ChannelState['delay'] {
  if (typeof delay === 'number') return { longest: delay, at: () => delay };
  const longest = delay.keys.reduce((most, { value }) => Math.max(most, value), 0);
  return { longest, at: (time) => delay.valueAt(time, DELAY) as number };
}

export function changed(specs: ChannelSpecs, current: ChannelParams, changes: unknown): ChannelParams {
  const params = withChanges('Channel', specs, current, changes);
  if (!params.transition || params.scene) return params;
  const message =
    'A channel with no picture cannot follow a transition alone. Name the { scene } that it goes with.';
  throw new FramepipeError('INVALID_PARAMETER', message);
}
