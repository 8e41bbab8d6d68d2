import { FramepipeError, show } from '../../base/errors.js';
import type { Size } from '../../base/geometry.js';
import { parseExpression, type Expression, type Grammar } from '../glsl/expression.js';
import type { Fields, Header } from './header.js';
import { toNumber } from './inputs.js';

/** What one or more passes draw into. */
export interface IsfBuffer {
  readonly name: string;
  readonly persistent: boolean;
  readonly float: boolean;
  /** Given the filter's size, and the value of each input that is a number. */
  sizeFor(output: Size, valueOf: (name: string) => number): Size;
}

const { abs, ceil, cos, exp, floor, max, min, pow, round, sin, sqrt, trunc } = Math;

const SIZE: Grammar = {
  levels: [
    { '+': (a, b) => a + b, '-': (a, b) => a - b },
    { '*': (a, b) => a * b, '/': (a, b) => a / b, '%': (a, b) => a % b },
    { '**': pow, '^': pow },
  ],
  functions: {
    abs,
    ceil,
    cos,
    exp,
    floor,
    max,
    min,
    pow,
    round,
    sin,
    sqrt,
    trunc,
    mod: (a = 0, b = 0) => a % b,
  },
};

/** By name. `numbers` are the inputs that a size may depend on. */
export function buffersOf({ passes, refuse }: Header, numbers: readonly string[]): Map<string, IsfBuffer> {
  const known = new Set(['WIDTH', 'HEIGHT', ...numbers].map((name) => `$${name}`));

  function sideOf(name: string, key: string, given: unknown): Expression {
    const text = typeof given === 'string' ? given : show(given ?? 0);
    try {
      const expression = parseExpression(given === undefined ? `$${key}` : text, SIZE);
      expression((variable) => {
        if (!known.has(variable)) throw new SyntaxError(`${variable} is not known`);
        return 1;
      });
      return expression;
    } catch (error) {
      throw refuse(`Cannot read the ${key} of ${name}, ${show(text)}: ${(error as Error).message}.`, text);
    }
  }

  function bufferOf(name: string): IsfBuffer {
    const fields = Object.assign({}, ...passes.filter(({ TARGET }) => TARGET === name)) as Fields;
    const [width, height] = ['WIDTH', 'HEIGHT'].map((key) => sideOf(name, key, fields[key]));
    return {
      name,
      persistent: toNumber(fields.PERSISTENT ?? fields.persistent) > 0,
      float: toNumber(fields.FLOAT) > 0,
      sizeFor(output, valueOf) {
        const variable = (each: string): number =>
          each === '$WIDTH' ? output[0] : each === '$HEIGHT' ? output[1] : valueOf(each.slice(1));
        const size: Size = [max(floor(width!(variable)), 1), max(floor(height!(variable)), 1)];
        if (size.every(Number.isFinite)) return size;
        throw new FramepipeError(
          'INVALID_PARAMETER',
          `The buffer ${name} would be ${size.join('×')}. Change the parameters that its size depends on.`,
        );
      },
    };
  }

  return new Map(passes.flatMap(({ TARGET }) => (TARGET ? [[TARGET, bufferOf(TARGET)] as const] : [])));
}
