// Arithmetic on the CPU: the conditions of `#if`, and the sizes of ISF's buffers.

export type Expression = (valueOf: (name: string) => number) => number;
export type Operators = Readonly<Record<string, (left: number, right: number) => number | boolean>>;

/** What an expression may use. */
export interface Grammar {
  /** Binary operators, from the loosest to the tightest. */
  readonly levels: readonly Operators[];
  readonly functions?: Readonly<Record<string, (...values: number[]) => number>>;
}

/** It bounds the depth of the recursion too. */
export const MAX_EXPRESSION_LENGTH = 1000;

const TOKEN = /0x[\da-f]+u?|(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+|u)?|\$?\w+|&&|\|\||<<|>>|\*\*|[<>=!]=|\S/gi;

const UNARY: Readonly<Record<string, (value: number) => number>> = {
  '+': (value) => value,
  '-': (value) => -value,
  '!': (value) => Number(!value),
  '~': (value) => ~value,
};

/** Throws a `SyntaxError` that says what is in the way. */
export function parseExpression(text: string, { levels, functions = {} }: Grammar): Expression {
  if (text.length > MAX_EXPRESSION_LENGTH) throw new SyntaxError('it is too long');
  const tokens: string[] = text.match(TOKEN) ?? [];
  const take = (token: string): boolean => tokens[0] === token && !!tokens.shift();
  const unexpected = (token: string | undefined): SyntaxError =>
    new SyntaxError(token ? `'${token}' is unexpected` : 'it ends too soon');

  function closed<Inner>(inner: Inner): Inner {
    if (!take(')')) throw unexpected(tokens[0]);
    return inner;
  }

  function binary(level = 0): Expression {
    const operators = levels[level];
    if (!operators) return operand();
    let result = binary(level + 1);
    while (Object.hasOwn(operators, tokens[0] ?? '')) {
      const [left, operate, right] = [result, operators[tokens.shift()!]!, binary(level + 1)];
      result = (valueOf) => Number(operate(left(valueOf), right(valueOf)));
    }
    return result;
  }

  function operand(): Expression {
    if (take('(')) return closed(binary());
    const token = tokens.shift() ?? '';
    if (Object.hasOwn(UNARY, token)) {
      const inner = operand();
      return (valueOf) => UNARY[token]!(inner(valueOf));
    }
    if (/^\.?\d/.test(token)) return () => Number(token.replace(/u$/i, ''));
    if (!/^\$?\w/.test(token)) throw unexpected(token);
    if (!take('(')) return (valueOf) => valueOf(token);
    if (!Object.hasOwn(functions, token)) throw new SyntaxError(`${token}() is not known`);
    const values: Expression[] = [];
    if (tokens[0] !== ')')
      do values.push(binary());
      while (take(','));
    return closed<Expression>((valueOf) => functions[token]!(...values.map((value) => value(valueOf))));
  }

  const whole = binary();
  if (tokens.length) throw unexpected(tokens[0]);
  return whole;
}
