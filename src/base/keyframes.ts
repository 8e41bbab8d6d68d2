// What the owners of parameters know of keyframes. The behaviour comes with the value, from `src/animation`.
import type { ErrorCode } from './errors.js';
import type { ParamSpec, ParamSpecs } from './params.js';

/** A number, or a list of them such as a point or a colour. */
export type KeyframeValue = number | readonly number[];

/** One value at one time. */
export interface Keyframe<Value = KeyframeValue> {
  /** In seconds. */
  readonly time: number;
  readonly value: Value;
  /** How it goes on to the next keyframe, as in CSS: `ease-out`, `cubic-bezier(…)`, `steps(…)`. Default `linear`. */
  readonly easing?: string;
}

/** A value that changes with time, as {@link keyframes} makes it. */
export interface Keyframes<Value = KeyframeValue> {
  /** Frozen, and plain data. */
  readonly keys: readonly Keyframe<Value>[];
  /** `keyframes(json.keyframes)` makes it again. */
  toJSON(): { keyframes: readonly Keyframe<Value>[] };
  /** @internal The value at a time, as a parameter of that kind takes it. */
  valueAt(time: number, spec: ParamSpec): KeyframeValue;
  /** @internal Throws unless every keyframe suits the parameter. */
  checkFor(owner: string, name: string, spec: ParamSpec, code?: ErrorCode): void;
  /** @internal */
  createAnimator(): Animator;
}

/** Settings in which any number, point or colour may be {@link Keyframes}. */
export type Animatable<Settings> = {
  [Name in keyof Settings]:
    | Settings[Name]
    | ([Extract<Settings[Name], KeyframeValue>] extends [never]
        ? never
        : Keyframes<Extract<Settings[Name], KeyframeValue>>);
};

/** Keeps one node's keyframes, and sets its parameters from them. */
export interface Animator {
  /** Checks the keyframes among `changes`, and puts a value in the place of each. */
  evaluate(owner: string, specs: ParamSpecs, changes: object, code?: ErrorCode): object;
  /** Call once the node has accepted the changes. */
  follow(node: object, changes: object): void;
}

export function isKeyframes(value: unknown): value is Keyframes {
  return !!(value as Partial<Keyframes> | undefined)?.createAnimator;
}

/** A new one, if there are keyframes among `changes`. */
export function animatorFor(changes: unknown): Animator | undefined {
  const given = changes as Record<string, unknown>;
  for (const name in given) if (isKeyframes(given[name])) return given[name].createAnimator();
}
