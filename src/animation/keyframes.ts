import { FramepipeError, show, type ErrorCode } from '../base/errors.js';
import type { Animator, Keyframe, Keyframes, KeyframeValue } from '../base/keyframes.js';
import { checkOptions, numberList, withChanges, type ParamSpec, type ParamSpecs } from '../base/params.js';
import { lastAtOrBefore } from '../media/time/search.js';
import { NodeAnimator } from './animator.js';
import { EASING_NAMES, parseEasing, type Easing } from './easing.js';
import { ANIMATABLE, interpolate } from './interpolate.js';

const MAX_KEYFRAMES = 1e6;

const KEY = {
  time: { type: 'number', default: undefined },
  value: {
    type: 'custom',
    default: undefined,
    expected: 'a finite number, or a list of them such as a point or a colour',
    check: (value: unknown): KeyframeValue | undefined =>
      Number.isFinite(value) ? (value as number) : numberList(value, (value as number[] | null)?.length || 1),
  },
  easing: {
    type: 'custom',
    default: undefined,
    expected: `one of CSS's easings: ${EASING_NAMES}`,
    check: (value: unknown) => (typeof value === 'string' && parseEasing(value) ? value : undefined),
  },
} as const satisfies ParamSpecs;

/**
 * A value for any number, point or colour of a filter, a layer or a channel. Before the first keyframe and after the
 * last it holds still. Two at one time make a jump.
 */
export function keyframes<const Keys extends readonly Keyframe[]>(
  keys: Keys,
): Keyframes<Keys[number]['value']> {
  return new Curve(checkKeys(keys));
}

function checkKeys(given: unknown): readonly Keyframe[] {
  const refuse = (problem: string): never => {
    throw new FramepipeError('INVALID_ARGUMENT', `${problem}.`);
  };
  if (!Array.isArray(given) || !given.length)
    return refuse(`keyframes was given ${show(given)}. Pass a list of at least one { time, value }`);
  if (given.length > MAX_KEYFRAMES)
    throw new FramepipeError(
      'TOO_LARGE',
      `There are ${given.length} keyframes. Use at most ${MAX_KEYFRAMES}.`,
    );
  let before = -Infinity;
  const keys = Array.from(given, (key, index) => {
    const field = `keyframes[${index}]`;
    const { time, value, easing } = checkOptions(field, KEY, key);
    if (time === undefined) return refuse(`${field}.time is missing. Give it in seconds`);
    if (value === undefined) return refuse(`${field}.value is missing. Give a number, a point or a colour`);
    if (time < before)
      refuse(
        `${field}.time is ${time}, before the ${before} of the one before it. Put keyframes in order of time`,
      );
    before = time;
    return Object.freeze({ time, value, ...(easing && { easing }) });
  });
  return Object.freeze(keys);
}

class Curve implements Keyframes {
  private readonly times: Float64Array;
  private readonly easings: readonly (Easing | undefined)[];

  constructor(readonly keys: readonly Keyframe[]) {
    this.times = Float64Array.from(keys, ({ time }) => time);
    this.easings = keys.map(({ easing }) => (easing ? parseEasing(easing) : undefined));
  }

  toJSON(): { keyframes: readonly Keyframe[] } {
    return { keyframes: this.keys };
  }

  valueAt(time: number, spec: ParamSpec): KeyframeValue {
    const index = lastAtOrBefore(this.times, time);
    const [from, to] = [this.keys[index]!, this.keys[index + 1]];
    if (!to || (!index && time < from.time)) return from.value;
    const progress = Math.max(0, time - from.time) / (to.time - from.time);
    return interpolate(from.value, to.value, this.easings[index]?.(progress) ?? progress, spec);
  }

  checkFor(owner: string, name: string, spec: ParamSpec, code: ErrorCode = 'INVALID_PARAMETER'): void {
    if (!ANIMATABLE.includes(spec.type))
      throw new FramepipeError(
        code,
        `${owner}'s ${name} cannot have keyframes. Only numbers, points and colours can.`,
      );
    this.keys.forEach(({ value }, index) => {
      const field = `${name}.keyframes[${index}].value`;
      withChanges<ParamSpecs>(owner, { [field]: spec }, {}, { [field]: value }, code);
    });
  }

  createAnimator(): Animator {
    return new NodeAnimator();
  }
}
