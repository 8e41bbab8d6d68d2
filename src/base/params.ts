import { abortable, type Abortable } from './abort.js';
import { FramepipeError, show, type ErrorCode } from './errors.js';
import {
  exceedsLimits,
  MAX_PIXELS,
  MAX_SIDE,
  type Color,
  type Point,
  type Rect,
  type Size,
} from './geometry.js';

/** Rows. A matrix has the shape of its default, and a vector the length. */
export type Matrix = readonly (readonly number[])[];

const MAX_POINTS = 4096;

/** A parameter whose type says all there is to say. */
export interface Spec<Type extends string, Value> {
  readonly type: Type;
  /** `undefined` makes the parameter optional. */
  readonly default: Value | undefined;
}

/** A parameter that is one number. */
export interface NumberSpec extends Spec<'number' | 'integer', number> {
  /** The useful range, for a slider. Values outside it are accepted. */
  readonly range?: readonly [min: number, max: number];
  /** Values outside these are refused. */
  readonly limits?: readonly [min: number, max: number];
  /** For a label, such as `pixels` or `degrees`. */
  readonly unit?: string;
}

/** A parameter that is one of a few strings. */
export interface ChoiceSpec extends Spec<'choice', string> {
  readonly options: readonly string[];
}

/** For anything else. `check` returns the value to keep, or undefined to refuse it. */
export interface CustomSpec<Value> extends Spec<'custom', Value> {
  /** Finishes the sentence "It must be …" in an error. */
  readonly expected: string;
  check(value: unknown): Value | undefined;
}

/** Describes one parameter. Its TypeScript type, its validation and its uniform all follow from this. */
export type ParamSpec =
  | NumberSpec
  | ChoiceSpec
  | Spec<'boolean', boolean>
  | Spec<'point', Point>
  | Spec<'size', Size>
  | Spec<'rect', Rect>
  | Spec<'color', Color>
  | Spec<'points', readonly Point[]>
  | Spec<'vector', readonly number[]>
  | Spec<'matrix', Matrix>
  | CustomSpec<unknown>;

/** Describes parameters, by name. */
export type ParamSpecs = Readonly<Record<string, ParamSpec>>;

interface ValueOfType {
  number: number;
  integer: number;
  boolean: boolean;
  point: Point;
  size: Size;
  rect: Rect;
  color: Color;
  points: readonly Point[];
  vector: readonly number[];
  matrix: Matrix;
}

/** The type of the value that a {@link ParamSpec} describes. */
export type ValueOf<S extends ParamSpec> = S extends ChoiceSpec
  ? S['options'][number]
  : S extends { check(value: unknown): infer Value }
    ? NonNullable<Value>
    : ValueOfType[S['type'] & keyof ValueOfType];

/** The values of some parameters, typed by their descriptions. */
export type Params<Specs extends ParamSpecs> = {
  readonly [Name in keyof Specs]: ValueOf<Specs[Name]> | (Specs[Name]['default'] & undefined);
};

/** A frozen copy of `value` if it is a list of finite numbers with one of `lengths`. */
export function numberList(value: unknown, ...lengths: number[]): readonly number[] | undefined {
  if (!(Array.isArray(value) || ArrayBuffer.isView(value)) || !lengths.includes((value as unknown[]).length))
    return;
  const list = Array.from(value as ArrayLike<number>);
  return list.every(Number.isFinite) ? Object.freeze(list) : undefined;
}

function rowsOf(value: unknown, columns: number, allows: (count: number) => boolean): Matrix | undefined {
  if (!Array.isArray(value) || !allows(value.length)) return;
  const rows = Array.from(value, (row) => numberList(row, columns));
  return rows.every((row) => !!row) ? Object.freeze(rows) : undefined;
}

/** The value to keep, if it is acceptable, and what was expected. */
function check(spec: ParamSpec, value: unknown): [accepted: unknown, expected?: string] {
  const only = (ok: boolean, accepted = value): unknown => (ok ? accepted : undefined);
  switch (spec.type) {
    case 'number':
    case 'integer': {
      const min = spec.limits?.[0] ?? -3e38;
      const max = spec.limits?.[1] ?? 3e38;
      const isKind = spec.type === 'integer' ? Number.isInteger(value) : typeof value === 'number';
      // A slider comes here for each frame, and writing numbers out is slow.
      if (isKind && (value as number) >= min && (value as number) <= max) return [value];
      return [
        undefined,
        `a ${spec.type === 'integer' ? 'whole' : 'finite'} number${spec.limits ? ` from ${min} to ${max}` : ''}`,
      ];
    }
    case 'boolean':
      return [only(typeof value === 'boolean'), 'true or false'];
    case 'choice':
      return [only(spec.options.includes(value as string)), `one of ${spec.options.map(show).join(', ')}`];
    case 'point':
      return [numberList(value, 2), '[x, y]'];
    case 'color':
      return [numberList(value, 3, 4), '[red, green, blue] or [red, green, blue, alpha], each from 0 to 1'];
    case 'points':
      return [rowsOf(value, 2, (count) => count <= MAX_POINTS), `a list of at most ${MAX_POINTS} [x, y]`];
    case 'vector':
      return [numberList(value, spec.default!.length), `${spec.default!.length} numbers`];
    case 'matrix': {
      const [rows, columns] = [spec.default!.length, spec.default![0]!.length];
      return [rowsOf(value, columns, (count) => count === rows), `${rows} rows of ${columns} numbers`];
    }
    case 'rect': {
      const rect = numberList(value, 4) as Rect | undefined;
      return [
        only(!!rect && rect[2] > 0 && rect[3] > 0, rect),
        '[x, y, width, height] with a positive width and height',
      ];
    }
    case 'size': {
      const size = numberList(value, 2) as Size | undefined;
      const ok = !!size?.every((side) => Number.isInteger(side) && side > 0) && !exceedsLimits(size);
      return [
        only(ok, size),
        `[width, height] in whole pixels, from 1 to ${MAX_SIDE} a side and ${MAX_PIXELS} in all`,
      ];
    }
    case 'custom':
      return [spec.check(value), spec.expected];
    default:
      return [undefined, "declared with a known type, such as 'number'"];
  }
}

/** An optional value of a kind that only `is` can tell. */
export function optional<Value>(expected: string, is: (value: unknown) => value is Value): CustomSpec<Value> {
  return { type: 'custom', default: undefined, expected, check: (value) => (is(value) ? value : undefined) };
}

export function defaultsOf<Specs extends ParamSpecs>(specs: Specs): Params<Specs> {
  return Object.fromEntries(
    Object.entries(specs).map(([name, spec]) => [name, spec.default]),
  ) as Params<Specs>;
}

/** `current` with `changes` checked and applied. `undefined` restores a default. */
export function withChanges<Specs extends ParamSpecs>(
  owner: string,
  specs: Specs,
  current: Params<Specs>,
  changes: unknown,
  code: ErrorCode = 'INVALID_PARAMETER',
): Params<Specs> {
  const names = (): string => Object.keys(specs).join(', ');
  if (typeof changes !== 'object' || !changes) {
    throw new FramepipeError(
      code,
      `${owner} was given ${show(changes)}. Pass an object with any of: ${names()}.`,
    );
  }
  const next: Record<string, unknown> = Object.assign({}, current);
  for (const name of Object.keys(changes)) {
    const value = (changes as typeof next)[name];
    if (!Object.hasOwn(specs, name))
      throw new FramepipeError(code, `${owner} has no ${show(name)}. Use any of: ${names()}.`);
    const spec = specs[name]!;
    const [accepted, expected] = value === undefined ? [spec.default] : check(spec, value);
    if (expected && accepted === undefined) {
      throw new FramepipeError(code, `${owner}'s ${name} is ${show(value)}. It must be ${expected}.`);
    }
    next[name] = accepted;
  }
  return Object.freeze(next) as Params<Specs>;
}

/** Checks the options of a call against the same kind of description as a filter's parameters. */
export function checkOptions<Specs extends ParamSpecs>(
  owner: string,
  specs: Specs,
  options: unknown,
): Params<Specs> {
  return withChanges(owner, specs, defaultsOf(specs), options, 'INVALID_ARGUMENT');
}

const SIGNAL = {
  signal: optional('an AbortSignal', (value): value is AbortSignal => 'aborted' in Object(value)),
};

/** Runs a slow call with its options checked, `signal` among them. It rejects, and never throws. */
export async function slowCall<Specs extends ParamSpecs, T>(
  owner: string,
  specs: Specs,
  options: unknown,
  work: (options: Params<Specs>, signal: AbortSignal | undefined) => Promise<T>,
  discard?: (late: T) => void,
): Promise<T> {
  const { signal, ...values } = checkOptions<ParamSpecs>(
    owner,
    { ...specs, ...SIGNAL },
    options,
  ) as Abortable;
  return abortable(signal, () => work(values as Params<Specs>, signal), discard);
}
