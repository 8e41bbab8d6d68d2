import { identifiersIn } from '../../core/index.js';
import { declarationsIn, type Declaration } from './declarations.js';
import { PREDEFINED, resolveDirectives, type Macros } from './directives.js';
import { faultAt, lineAt, type ShaderSource } from './source.js';

/** A uniform or a varying. */
export interface Variable {
  readonly name: string;
  readonly type: string;
  /** An array's, as it is written. */
  readonly length?: string;
  readonly line: number;
}

/** A whole shader, made fit to be a helper of a filter. Every line keeps its number. */
export interface Translated {
  readonly source: ShaderSource;
  readonly glsl: string;
  /** Every identifier in it, as the author spelt it. */
  readonly names: ReadonlySet<string>;
  readonly macros: ReadonlyMap<string, string | undefined>;
  /** Their declarations are gone. */
  readonly uniforms: readonly Variable[];
  /** These are now plain globals. */
  readonly varyings: readonly (Variable & { readonly qualifier: string })[];
  /** Statements that give its globals their first values. */
  readonly initialisers: readonly string[];
}

/** About what WebGL2 guarantees. */
export const MAX_VARIABLES = 200;

export const BASIC_TYPE = /^(float|u?int|bool|[iub]?vec[234]|mat[234](x[234])?)$/;

/** A name of the author's that cannot stay as it is. The engine takes the prefix off again in error messages. */
export const renamed = (name: string): string => `fp_ownx${name}`;

/** What the host stands in for, what the engine uses, and what is free in GLSL ES 1.00 but reserved in 3.00. */
const RENAMED = `gl_FragColor gl_FragCoord gl_FragData gl_Position dFdx dFdy uv active centroid coherent common
  filter flat layout noperspective partition patch readonly resource restrict sample smooth subroutine writeonly`;

const REPLACED = new Map([
  ...RENAMED.split(/\s+/).map((name) => [name, renamed(name)] as const),
  // A real one would leave a pooled framebuffer's old pixel, and skip the filters that are fused on.
  ['discard', 'host_discarded = true'],
  // An image is a number. See `lookups.ts`.
  ['sampler2D', 'int'],
  ['sampler2DRect', 'int'],
]);

type Edit = readonly [start: number, end: number, text: string];

/** `macros` are those of the text that comes before this one. */
export function translate(source: ShaderSource, before = PREDEFINED): Translated {
  const macros: Macros = new Map(before);
  const resolved = resolveDirectives(source, macros).replace(/\bprecision +\w+ +\w+ *;/g, '');
  const lacking = /\b(?:[iu]?sampler(?:Cube|3D|2DArray)|textureCube)\b/.exec(resolved);
  if (lacking) {
    const complaint = `${lacking[0]} is not supported. Only 2D images can be read.`;
    throw faultAt(source, lineAt(resolved, lacking.index), 'UNSUPPORTED', complaint);
  }

  const uniforms: Variable[] = [];
  const varyings: Translated['varyings'][number][] = [];
  const initialisers: string[] = [];
  const edits = declarationsIn(resolved).flatMap((declaration): Edit[] => {
    const { qualifiers, type, declarators, start, end } = declaration;
    const variables = declarators.map(({ name, length }) => ({
      name: name.text,
      type,
      length,
      line: name.line,
    }));
    if (qualifiers.includes('uniform')) {
      for (const variable of variables) uniforms.push(variable);
      return [[start, end, '']];
    }
    const qualifier = qualifiers.find((each) => /^(varying|in|out)$/.test(each));
    if (qualifier) {
      for (const variable of variables) varyings.push({ ...variable, qualifier });
      return [[start, end, variables.map(declare).join(' ')]];
    }
    // A macro may hide a `const`, and an array's length may come from its initialiser.
    const isArray = variables.some(({ length }) => length !== undefined);
    if (qualifiers.includes('const') || macros.has(type) || isArray) return [];
    if (!declarators.some(({ initialised }) => initialised)) return [];
    const name = `host_initialise${source.part.replace(/\W/g, '')}${initialisers.length}`;
    initialisers.push(`${name}();`);
    return deferInitialisers(declaration, name);
  });
  const tooMany = uniforms[MAX_VARIABLES] ?? varyings[MAX_VARIABLES];
  if (tooMany)
    throw faultAt(source, tooMany.line, 'TOO_LARGE', `There are over ${MAX_VARIABLES} uniforms or varyings.`);
  const glsl = spell(applyEdits(resolved, edits));
  return { source, glsl, names: identifiersIn(resolved), macros, uniforms, varyings, initialisers };
}

/** Throws unless the texts at least mention the function that the format calls. */
export function checkEntry(texts: readonly Translated[], entry: string, signature: string): void {
  if (texts.some(({ names }) => names.has(entry))) return;
  const { source } = texts.at(-1)!;
  throw faultAt(source, 1, 'INVALID_FILTER', `There is no ${entry}. Define ${signature}.`);
}

/** The author's names, as the translated text has them. */
export function spell(glsl: string): string {
  return glsl.replace(/\w+/g, (word) => REPLACED.get(word) ?? word);
}

export function declare({ type, name, length }: Omit<Variable, 'line'>): string {
  return `${type} ${name}${length === undefined ? '' : `[${length}]`};`;
}

/**
 * Turns `float a = b, c;` into `float a, c; void name() { a = b; c; }`. Old shaders initialise globals from
 * uniforms, which GLSL ES 3.00 forbids.
 */
function deferInitialisers({ type, declarators, start }: Declaration, name: string): Edit[] {
  const names = declarators.map((declarator) => declarator.name.text).join(', ');
  return [
    [start, declarators[0]!.name.start, `${type} ${names}; void ${name}() { `],
    ...declarators.map(({ terminator }): Edit => [
      terminator.start,
      terminator.end,
      terminator.text === ';' ? '; }' : ';',
    ]),
  ];
}

/** The edits are in order. The line breaks of what each replaces are kept. */
function applyEdits(text: string, edits: readonly Edit[]): string {
  let [result, done] = ['', 0];
  for (const [start, end, replacement] of edits) {
    result += text.slice(done, start) + replacement + text.slice(start, end).replace(/.+/g, '');
    done = end;
  }
  return result + text.slice(done);
}
