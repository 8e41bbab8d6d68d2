import { FramepipeError, show } from '../base/errors.js';

export interface Option<T> {
  readonly type: 'custom';
  readonly default: undefined;
  readonly expected: string;
  check(value: unknown): T | undefined;
}

/** An optional option of a type that the engine's own descriptions lack. */
/* @__NO_SIDE_EFFECTS__ */
export function option<T>(expected: string, accepts: (value: unknown) => boolean): Option<T> {
  return {
    type: 'custom',
    default: undefined,
    expected,
    check: (value) => (accepts(value) ? (value as T) : undefined),
  };
}

export function isObject(value: unknown): value is object {
  return typeof value === 'object' && !!value;
}

export function isFunction(value: unknown): boolean {
  return typeof value === 'function';
}

export const TEXT_OPTION = option<string>('a string', (value) => typeof value === 'string');

/** For a wait in seconds. Timers take no more. */
export const WAIT_LIMITS = [0, 2e6] as const;

/** `options` without those that are undefined, so that they override nothing when spread. */
export function given<T extends object>(options: T): Partial<T> {
  return Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined)) as Partial<T>;
}

/** For a call that takes its options apart before it checks them, which would hide a value that is no object. */
export function optionsOf<Options extends object>(owner: string, options: Options): Options {
  if (isObject(options)) return options;
  throw new FramepipeError(
    'INVALID_ARGUMENT',
    `${owner} was given ${show(options)}. Pass an object of options.`,
  );
}
