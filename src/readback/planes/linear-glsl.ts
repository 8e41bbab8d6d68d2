// Reads a stage's GLSL as linear arithmetic on its inputs, if that is all that it is. No filter is known by name.
import { stripComments } from '../../core/index.js';

/** A constant, and then a factor for each variable. Those that are left out are 0. */
export type Form = readonly number[];
/** A float, a vector, or a matrix by columns. */
export type Value = readonly Form[];
export type Scope = ReadonlyMap<string, Value>;

const TOKEN = /(\d+\.\d*|\.\d+)(e[+-]?\d+)?|\w+|\*=|--|\S/g;
const TYPE = /^(float|vec[234])$/;
const HELPER = /^\s*(?:float|vec[234])\s+(\w+)\s*\(([\w\s,]*)\)\s*{([^{}]*)}\s*$/;

/** One for all, since most stages are refused at each frame, and a stack is dear. */
const NOT_LINEAR = /* @__PURE__ */ new Error();

function refuse(): never {
  throw NOT_LINEAR;
}

export const isConstant = (form: Form): boolean => form.every((factor, index) => !index || !factor);

const sum = (a: Form, b: Form): Form =>
  Array.from({ length: Math.max(a.length, b.length) }, (_, index) => (a[index] ?? 0) + (b[index] ?? 0));

function product(a: Form, b: Form): Form {
  if (isConstant(b)) return a.map((factor) => factor * b[0]!);
  return isConstant(a) ? product(b, a) : refuse();
}

function pairwise(a: Value, b: Value, operate: (a: Form, b: Form) => Form): Value {
  const length = Math.max(a.length, b.length);
  if (length > 4 || [a, b].some((each) => each.length !== length && each.length !== 1)) refuse();
  return Array.from({ length }, (_, index) => operate(a[index] ?? a[0]!, b[index] ?? b[0]!));
}

export const plus = (a: Value, b: Value): Value => pairwise(a, b, sum);
const minus = (a: Value, b: Value): Value => plus(a, times(b, [[-1]]));
const dot = (a: Value, b: Value): Form => pairwise(a, b, product).reduce(sum);

export function times(a: Value, b: Value): Value {
  const row = (index: number): Value => a.filter((_, at) => at % b.length === index);
  const column = (index: number): Value => b.slice(index * a.length, (index + 1) * a.length);
  if (b.length > 2 && a.length === b.length ** 2) return b.map((_, index) => dot(row(index), b));
  if (a.length > 2 && b.length === a.length ** 2) return a.map((_, index) => dot(a, column(index)));
  return pairwise(a, b, product);
}

/** Works a function's body out as it reads it. It knows declarations, `*=`, `return`, `+`, `-`, `*` and a few calls. */
class Reader {
  private readonly tokens: string[];
  private readonly scope: Map<string, Value>;

  constructor(
    body: string,
    scope: Scope,
    private readonly helpers: readonly string[],
  ) {
    this.tokens = (stripComments(body).match(TOKEN) ?? []).reverse();
    this.scope = new Map(scope);
  }

  result(): Value {
    while (!this.skip('return')) {
      const first = this.next();
      const name = TYPE.test(first) ? this.next() : first;
      this.expect(name === first ? '*=' : '=');
      const value = this.expression(';');
      this.scope.set(name, name === first ? times(this.scope.get(name) ?? refuse(), value) : value);
    }
    const value = this.expression(';');
    return this.tokens.length ? refuse() : value;
  }

  private expression(end?: string): Value {
    let value = this.term();
    for (let isSum; (isSum = this.skip('+')) || this.skip('-');)
      value = (isSum ? plus : minus)(value, this.term());
    if (end) this.expect(end);
    return value;
  }

  private term(): Value {
    let value = this.factor();
    while (this.skip('*')) value = times(value, this.factor());
    return value;
  }

  private factor(): Value {
    const token = this.next();
    if (token === '-') return minus([[0]], this.factor());
    if (/\d\.|\.\d/.test(token)) return [[Number(token)]];
    const value =
      token === '('
        ? this.expression(')')
        : this.skip('(')
          ? this.call(token)
          : (this.scope.get(token) ?? refuse());
    if (!this.skip('.')) return value;
    return [...this.next()].map((letter) => value['rgbaxyzw'.indexOf(letter) % 4] ?? refuse());
  }

  private call(name: string): Value {
    const args = [this.expression()];
    while (this.skip(',')) args.push(this.expression());
    this.expect(')');
    const [a, b, share] = args as [Value, Value?, Value?];
    if (name === 'dot' && b) return [dot(a, b)];
    if (name === 'mix' && b && share) return plus(a, pairwise(minus(b, a), share, product));
    if (TYPE.test(name)) {
      const parts = args.flat();
      return Array.from(
        { length: Number(name[3]) || 1 },
        (_, index) => parts[parts.length > 1 ? index : 0] ?? refuse(),
      );
    }
    // One that is mentioned twice may be overloaded, or be a macro's.
    const [helper = '', ...others] = this.helpers.filter((text) => text.includes(name));
    const [, declared, list = '', body = ''] = HELPER.exec(stripComments(helper)) ?? [];
    const parameters = list.split(',').map((each) => each.trim().split(/\s+/));
    if (declared !== name || others.length || parameters.length !== args.length) refuse();
    const scope = parameters.map(
      ([type, each], index) => [TYPE.test(type!) ? each! : refuse(), args[index]!] as const,
    );
    return new Reader(body, new Map(scope), []).result();
  }

  private next(): string {
    return this.tokens.pop() ?? refuse();
  }

  private skip(token: string): boolean {
    return this.tokens.at(-1) === token && !!this.tokens.pop();
  }

  private expect(token: string): void {
    if (!this.skip(token)) refuse();
  }
}

/** What a function with this body returns, unless it does anything but linear arithmetic on what is in `scope`. */
export function linearResult(glsl: string, scope: Scope, helpers: readonly string[]): Value | undefined {
  if (helpers.some((helper) => helper.includes('#'))) return;
  try {
    const value = new Reader(glsl, scope, helpers).result();
    return value.flat().every(Number.isFinite) ? value : undefined;
  } catch (error) {
    if (error !== NOT_LINEAR) throw error;
  }
}
