// ISF's inputs, as parameters.
import { show } from '../../base/errors.js';
import { numberList, type ParamSpec } from '../../base/params.js';
import { valueOf, type Value } from '../pass.js';
import type { Header, Refuse } from './header.js';

const MAX_CHOICES = 1000;

export interface Control {
  readonly spec: ParamSpec;
  /** The uniform for a value of the parameter. */
  readonly toValue: (param: unknown) => Value;
}

type Input = Header['inputs'][number];

/** Files have numbers as strings and as booleans too. */
export const toNumber = (value: unknown): number =>
  /^(true|yes)$/i.test(String(value))
    ? 1
    : /^(false|no)$/i.test(String(value))
      ? 0
      : parseFloat(String(value));

export function controlOf(input: Input, refuse: Refuse): Control {
  const { NAME, TYPE } = input;
  const near = `"${NAME}"`;
  const plain = (type: string, spec: ParamSpec): Control => ({
    spec,
    toValue: (param) => valueOf(type, param),
  });

  function numbers(key: string, ...lengths: number[]): readonly number[] | undefined {
    const value = input[key] ?? undefined;
    if (value === undefined) return;
    const list = numberList([value].flat().map(toNumber), ...lengths);
    if (list) return list;
    const expected = lengths[0] === 1 ? 'a number' : `${lengths[0]} numbers`;
    throw refuse(`The ${key} of ${NAME} is ${show(value)}. It must be ${expected}.`, near);
  }

  function scalar(type: 'number' | 'integer'): ParamSpec {
    const [given, min, max] = ['DEFAULT', 'MIN', 'MAX'].map((key) => numbers(key, 1)?.[0]);
    const value = given ?? (min === undefined || max === undefined ? 0 : (min + max) / 2);
    const range = [min ?? Math.min(value, 0), max ?? Math.max(value, 1)] as const;
    return { type, default: type === 'integer' ? Math.trunc(value) : value, range };
  }

  function menu(values: unknown[]): Control {
    if (values.length > MAX_CHOICES)
      throw refuse(`${NAME} has over ${MAX_CHOICES} VALUES.`, near, 'TOO_LARGE');
    const items = numbers('VALUES', values.length)!;
    const labels = items.map((item, index) =>
      String((input.LABELS as string[] | undefined)?.[index] ?? item),
    );
    const options = labels.map((label, index) =>
      labels.indexOf(label) < index ? `${label} (${index + 1})` : label,
    );
    const chosen = Math.max(items.indexOf(numbers('DEFAULT', 1)?.[0] ?? NaN), 0);
    return {
      spec: { type: 'choice', options, default: options[chosen]! },
      toValue: (option) => ['int', items[options.indexOf(option as string)]!],
    };
  }

  switch (TYPE) {
    case 'float':
      return plain('float', scalar('number'));
    case 'long':
      return Array.isArray(input.VALUES) && input.VALUES.length
        ? menu(input.VALUES)
        : plain('int', scalar('integer'));
    case 'bool':
      return plain('bool', { type: 'boolean', default: !!numbers('DEFAULT', 1)?.[0] });
    case 'event':
      return plain('bool', { type: 'boolean', default: false });
    case 'color':
      return plain('vec4', { type: 'color', default: numbers('DEFAULT', 4, 3) ?? [0, 0, 0, 1] } as ParamSpec);
    case 'point2D': {
      // A point lies in 0…1. Others are in pixels, or in units of their own.
      const isUnit = String(input.MIN) === '0,0' && String(input.MAX) === '1,1';
      return plain('vec2', {
        type: isUnit ? 'point' : 'vector',
        default: numbers('DEFAULT', 2) ?? [0, 0],
      } as ParamSpec);
    }
    case 'audio':
    case 'audioFFT':
    case 'cube':
      throw refuse(`${NAME} has the TYPE ${TYPE}, which is not supported.`, `"${TYPE}"`, 'UNSUPPORTED');
    default:
      throw refuse(
        `The TYPE of ${NAME} is ${show(TYPE)}. It must be image, float, long, bool, event, color or point2D.`,
        near,
      );
  }
}
