import { stripComments } from '../../core/index.js';
import { MAX_EXPRESSION_LENGTH, parseExpression, type Grammar } from './expression.js';
import { faultAt, type ShaderSource } from './source.js';

/** Each macro's text. One that takes arguments has none. */
export type Macros = Map<string, string | undefined>;

export const PREDEFINED: ReadonlyMap<string, string | undefined> = new Map([
  ['GL_ES', '1'],
  ['GL_FRAGMENT_PRECISION_HIGH', '1'],
  ['GL_OES_standard_derivatives', '1'],
  ['__VERSION__', '300'],
]);

const CONDITION: Grammar = {
  levels: [
    { '||': (a, b) => !!(a || b) },
    { '&&': (a, b) => !!(a && b) },
    { '|': (a, b) => a | b },
    { '^': (a, b) => a ^ b },
    { '&': (a, b) => a & b },
    { '==': (a, b) => a === b, '!=': (a, b) => a !== b },
    { '<': (a, b) => a < b, '>': (a, b) => a > b, '<=': (a, b) => a <= b, '>=': (a, b) => a >= b },
    { '<<': (a, b) => a << b, '>>': (a, b) => a >> b },
    { '+': (a, b) => a + b, '-': (a, b) => a - b },
    { '*': (a, b) => a * b, '/': (a, b) => Math.trunc(a / b), '%': (a, b) => a % b },
  ],
};

/** These speak for a whole shader, of which an imported one is only a part. */
const DROPPED = ['version', 'extension', 'pragma', 'line'];

interface Conditional {
  readonly line: number;
  active: boolean;
  /** No later branch can be taken. */
  settled: boolean;
}

/**
 * The text with no comments, and only the branches of each `#if` that hold, so that what it declares is known.
 * Macros are left for the compiler to expand, and added to `macros`. Every line keeps its number.
 */
export function resolveDirectives(source: ShaderSource, macros: Macros): string {
  const open: Conditional[] = [];
  const lines = logicalLines(stripComments(source.text)).map((text, index) => {
    const [, directive, rest = ''] = /^ *# *(\w*) *(.*)/.exec(text) ?? [];
    const [line, inner] = [index + 1, open.at(-1)];
    const active = inner?.active ?? true;
    if (directive === undefined) return active ? text : '';
    const [, name = '', bracket, body] = /^(\w*)(\()?(.*)/.exec(rest)!;
    const holds = (): boolean =>
      directive.endsWith('def') ? macros.has(name) === (directive === 'ifdef') : isTrue(rest, line);

    if (/^if(n?def)?$/.test(directive)) {
      const taken = active && holds();
      open.push({ line, active: taken, settled: taken || !active });
    } else if (/^(elif|else|endif)$/.test(directive)) {
      if (!inner) throw faultAt(source, line, 'SHADER_FAILED', `This #${directive} has no #if.`);
      if (directive === 'endif') open.pop();
      else inner.active = !inner.settled && (directive === 'else' || holds());
      inner.settled ||= inner.active;
    } else if (active && !DROPPED.includes(directive)) {
      if (directive === 'include')
        throw faultAt(source, line, 'UNSUPPORTED', '#include is not supported. Paste that text in.');
      if (directive === 'define') macros.set(name, bracket ? undefined : body);
      if (directive === 'undef') macros.delete(name);
      return text;
    }
    return '';
  });
  if (open[0]) throw faultAt(source, open.at(-1)!.line, 'SHADER_FAILED', 'This #if has no #endif.');
  return lines.join('\n');

  function isTrue(condition: string, line: number): boolean {
    try {
      return !!parseExpression(expand(condition, macros), CONDITION)(() => 0);
    } catch (error) {
      throw faultAt(
        source,
        line,
        'SHADER_FAILED',
        `Cannot read this condition: ${(error as Error).message}.`,
      );
    }
  }
}

/** A line that ends in a backslash takes in the next, which is left empty. */
function logicalLines(text: string): string[] {
  const lines = text.split('\n');
  for (let index = 0, start = 0; index < lines.length; index++) {
    const line = lines[index]!;
    const continues = line.trimEnd().endsWith('\\');
    lines[index] = '';
    lines[start] += continues ? line.trimEnd().slice(0, -1) : line;
    if (!continues) start = index + 1;
  }
  return lines;
}

function expand(condition: string, macros: Macros): string {
  let budget = MAX_EXPRESSION_LENGTH;
  const inside = (text: string): string =>
    text.replace(/\bdefined\b(?: *\( *(\w+) *\)| *(\w+))|\b[a-z_]\w*/gi, (word, inBrackets, bare) => {
      if (budget-- < 0) throw new SyntaxError('its macros never end');
      const asked = (inBrackets ?? bare) as string | undefined;
      if (asked) return String(Number(macros.has(asked)));
      const body = macros.get(word);
      return body === undefined ? word : inside(body.slice(0, MAX_EXPRESSION_LENGTH + 1));
    });
  return inside(condition);
}
