import { FramepipeError } from '../../../base/errors.js';

/** Keeps line numbers. Also needed because headless-gl rejects some characters even in comments. */
export function stripComments(glsl: string): string {
  return glsl.replace(/\/\/.*|\/\*[^]*?(\*\/|$)/g, (comment) => comment.replace(/.+/g, ' '));
}

export function identifiersIn(glsl: string): Set<string> {
  // A name after a dot is a field, such as the `a` of `image.a`.
  return new Set(glsl.match(/\.?\w+/g)?.filter((word) => !/^[.\d]/.test(word)));
}

const BUILT_IN_TYPE = /^(float|u?int|bool|[biu]?vec\d|mat\d(x\d)?|[iu]?sampler\w+)$/;

/** The functions, structs, constants and variables that GLSL with no comments declares at its top level. */
export function declaredIn(glsl: string): Set<string> {
  const tokens = glsl.replace(/^\s*#.*/gm, '').match(/\w+|\S/g) ?? [];
  let depth = 0;
  const isDeclared = (token: string, index: number): boolean => {
    depth += Number('{(['.includes(token)) - Number('})]'.includes(token));
    const [before, after] = [tokens[index - 1] ?? '', tokens[index + 1] ?? ''];
    return !depth && /^[\w\]},]/.test(before) && /^[a-z_]/i.test(token) && /[(=;,[{]/.test(after);
  };
  return new Set(tokens.filter(isDeclared).filter((name) => !BUILT_IN_TYPE.test(name)));
}

/** Gives each of `names` a prefix, except where it is a swizzle. */
export function prefixed(glsl: string, names: ReadonlySet<string>, prefix: string): string {
  return glsl.replace(/(\.\s*)?(\w+)/g, (word, dot: string | undefined, name: string) =>
    names.has(name) && !(dot && /^([xyzw]{1,4}|[rgba]{1,4}|[stpq]{1,4}|length)$/.test(name))
      ? (dot ?? '') + prefix + name
      : word,
  );
}

/** As a line of a log. The compiler itself notices only further on. Indentation tells which brace is at fault. */
function unpairedBrace(glsl: string, index: number): string {
  const open: [line: number, indent: number][] = [];
  let unclosed, stray;
  for (const [at, text] of stripComments(glsl).split('\n').entries()) {
    const indent = text.search(/\S/);
    for (const brace of text.match(/[{}]/g) ?? []) {
      const pair = brace === '{' ? void open.push([at + 1, indent]) : open.pop();
      if (brace === '}' && !pair) return `ERROR: ${index}:${stray ?? at + 1}: this '}' closes nothing`;
      if (pair && pair[1] > indent) unclosed ??= pair[0];
      if (pair && pair[1] < indent && text[indent] === '}') stray ??= at + 1;
    }
  }
  return open[0] ? `ERROR: ${index}:${unclosed ?? open.at(-1)![0]}: this '{' is never closed` : '';
}

/** A shader's declarations, which remember who wrote them so that an error can point at the author's line. */
export class SourceText {
  private readonly chunks = new Set<string>();
  private readonly authored: { readonly filter: string; readonly part: string; readonly glsl: string }[] = [];

  get text(): string {
    return [...this.chunks].join('\n');
  }

  /** Equal chunks are declared once. */
  add(glsl: string): void {
    this.chunks.add(glsl);
  }

  /** Gives a text a source string number of its own for `#line`, which the compiler then reports. */
  attribute(filter: string, part: string, glsl: string): number {
    return this.authored.push({ filter, part, glsl });
  }

  explain(scopedLog: string, filters: readonly string[]): FramepipeError {
    const log = scopedLog.replace(/fp_(stage\d+|own)x/g, '').replace(/fp_stage\d+/g, 'glsl');
    const logs = [...this.authored.map(({ glsl }, index) => unpairedBrace(glsl, index + 1)), log];
    const [, index, line, complaint] = /ERROR: (\d+):(\d+): (.*)/.exec(logs.join('\n')) ?? [];
    const piece = this.authored[Number(index) - 1];
    const lines = piece?.glsl.split('\n') ?? [];
    const number = Math.min(Number(line), lines.length);
    const message = piece
      ? `The ${piece.part} of ${piece.filter} does not compile. Fix line ${number}, "${lines[number - 1]?.trim()}": ${complaint}`
      : `The shader for ${filters.join(', ')} does not compile. Check its GLSL and its names: ${log}`;
    const fault = piece && { filter: piece.filter, part: piece.part, line: number, complaint };
    return Object.assign(new FramepipeError('SHADER_FAILED', message), { fault });
  }
}
