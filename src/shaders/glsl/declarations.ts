// Finds a shader's global variables. The GPU's compiler is the judge of all else, and of these too.

export interface Token {
  readonly text: string;
  readonly start: number;
  readonly end: number;
  readonly line: number;
  /** How many brackets of any kind lie round it. */
  readonly depth: number;
}

export interface Declarator {
  readonly name: Token;
  /** What stands between its square brackets, or its type's, if it is an array. */
  readonly length?: string;
  readonly initialised: boolean;
  /** The comma or semicolon after it. */
  readonly terminator: Token;
}

/** A statement such as `uniform highp vec2 a, b[2];`. */
export interface Declaration {
  readonly qualifiers: readonly string[];
  readonly type: string;
  readonly declarators: readonly Declarator[];
  readonly start: number;
  readonly end: number;
}

const QUALIFIER = /^(const|uniform|varying|in|out|flat|smooth|centroid|invariant|layout|(low|medium|high)p)$/;

export const isName = (text: string): boolean => /^[A-Za-z_]\w*$/.test(text);

/** `glsl` has no comments. Directives are passed over. */
export function declarationsIn(glsl: string): Declaration[] {
  const declarations: Declaration[] = [];
  let statement: Token[] = [];
  let isFunction = false;
  for (const token of tokensOf(glsl)) {
    if (token.depth) {
      if (!isFunction) statement.push(token);
      continue;
    }
    isFunction ||= token.text === '{' && statement.at(-1)?.text === ')';
    statement.push(token);
    if (token.text !== (isFunction ? '}' : ';')) continue;
    const declaration = !isFunction && parseDeclaration(statement);
    if (declaration) declarations.push(declaration);
    [statement, isFunction] = [[], false];
  }
  return declarations;
}

function* tokensOf(glsl: string): Generator<Token> {
  let [line, depth] = [1, 0];
  for (const { 0: text, index } of glsl.matchAll(/#.*|\w+|[^ ]/g)) {
    if (text === '\n') line++;
    if (/^[#\n]/.test(text)) continue;
    if (')]}'.includes(text)) depth--;
    yield { text, start: index, end: index + text.length, line, depth };
    if ('([{'.includes(text)) depth++;
  }
}

function parseDeclaration(tokens: readonly Token[]): Declaration | undefined {
  let at = 0;
  const next = (): string => tokens[at]?.text ?? '';
  /** Passes over a pair of brackets, if one is next, and gives what they hold. */
  const bracketed = (opening: string): string | undefined => {
    if (next() !== opening) return;
    let inside = '';
    for (at++; tokens[at]!.depth; at++) inside += next();
    at++;
    return inside;
  };

  const qualifiers: string[] = [];
  while (QUALIFIER.test(next())) {
    qualifiers.push(tokens[at++]!.text);
    bracketed('(');
  }
  const type = tokens[at++]!.text;
  const sharedLength = bracketed('[');
  const declarators: Declarator[] = [];
  while (at < tokens.length) {
    const name = tokens[at++]!;
    const length = bracketed('[') ?? sharedLength;
    const initialised = next() === '=';
    if (initialised) while (tokens[at]!.depth || !',;'.includes(next())) at++;
    if (!isName(type) || !isName(name.text) || !/^[,;]$/.test(next())) return;
    declarators.push({ name, length, initialised, terminator: tokens[at++]! });
  }
  if (!declarators.length) return;
  return { qualifiers, type, declarators, start: tokens[0]!.start, end: tokens.at(-1)!.end };
}
