// The JSON at the top of an ISF file, of version 1 or 2.
import JSON5 from 'json5';
import { show, type ErrorCode, type FramepipeError } from '../../base/errors.js';
import { isName } from '../glsl/declarations.js';
import { faultAt, lineAt, type ShaderSource } from '../glsl/source.js';
import { MAX_VARIABLES } from '../glsl/translate.js';

const MAX_PASSES = 64;

export type Fields = Readonly<Record<string, unknown>>;

/** Makes the error for a fault in the header, on the first line that has `near`. */
export type Refuse = (complaint: string, near?: string, code?: ErrorCode) => FramepipeError;

export interface Header {
  readonly inputs: readonly (Fields & { readonly NAME: string })[];
  /** The names of the images that the file would load. */
  readonly imported: readonly string[];
  /** At least one. What version 1 says of a buffer is folded into the passes that draw it. */
  readonly passes: readonly (Fields & { readonly TARGET?: string })[];
  readonly refuse: Refuse;
}

const isFields = (value: unknown): value is Fields =>
  typeof value === 'object' && !!value && !Array.isArray(value);

export function readHeader(source: ShaderSource): Header {
  const { text } = source;
  const refuse: Refuse = (complaint, near = '/*', code = 'INVALID_FILTER') =>
    faultAt(source, lineAt(text, Math.max(text.indexOf(near), 0)), code, complaint);
  const fields = parse(source);

  function listOf(key: string, limit: number): Fields[] {
    const list = fields[key] ?? [];
    if (!Array.isArray(list) || !list.every(isFields))
      throw refuse(`${key} must be a list of objects.`, `"${key}"`);
    if (list.length > limit) throw refuse(`There are over ${limit} ${key}.`, `"${key}"`, 'TOO_LARGE');
    return list;
  }

  /** Version 1 has lists of names or of objects with a `NAME`, where version 2 has an object by name. */
  function entriesOf(key: string): [unknown, Fields][] {
    const value = fields[key] ?? {};
    if (typeof value !== 'object') throw refuse(`${key} must be an object or a list.`, `"${key}"`);
    if (Object.keys(value).length > MAX_VARIABLES)
      throw refuse(`There are over ${MAX_VARIABLES} ${key}.`, `"${key}"`, 'TOO_LARGE');
    return Object.entries(value).map(([name, each]) => [
      Array.isArray(value) ? (isFields(each) ? each.NAME : each) : name,
      isFields(each) ? each : {},
    ]);
  }

  function nameOf(name: unknown, key: string, field: string): string {
    if (typeof name === 'string' && isName(name) && !name.startsWith('__')) return name;
    const near = typeof name === 'string' ? `"${name}"` : `"${key}"`;
    throw refuse(`A ${field} in ${key} is ${show(name)}. It must be a name that GLSL allows.`, near);
  }

  const version = show(fields.ISFVSN ?? 1);
  if (!/^'?[12]\b/.test(version))
    throw refuse(`ISFVSN is ${version}. Versions 1 and 2 are supported.`, '"ISFVSN"', 'UNSUPPORTED');
  const inputs = listOf('INPUTS', MAX_VARIABLES).map((input) => ({
    ...input,
    NAME: nameOf(input.NAME, 'INPUTS', 'NAME'),
  }));
  const imported = entriesOf('IMPORTED').map(([name, { TYPE }]) => {
    if (TYPE === 'cube')
      throw refuse(`${show(name)} is a cube map, which is not supported.`, '"cube"', 'UNSUPPORTED');
    return nameOf(name, 'IMPORTED', 'name');
  });
  const persistent = new Map(entriesOf('PERSISTENT_BUFFERS'));
  const passes = listOf('PASSES', MAX_PASSES).map(({ TARGET, ...pass }) => ({
    ...(persistent.has(TARGET) && { ...persistent.get(TARGET), PERSISTENT: true }),
    ...pass,
    TARGET: TARGET === undefined || TARGET === '' ? undefined : nameOf(TARGET, 'PASSES', 'TARGET'),
  }));

  const targets = new Set(passes.flatMap(({ TARGET }) => TARGET ?? []));
  const names = [...inputs.map(({ NAME }) => NAME), ...imported, ...targets];
  const twice = names.find((name, index) => names.indexOf(name) < index);
  if (twice) throw refuse(`${twice} is declared twice. Rename one.`, `"${twice}"`);
  return { inputs, imported, passes: passes.length ? passes : [{}], refuse };
}

function parse(source: ShaderSource): Fields {
  const { text } = source;
  const opening = /\/\*\s*\{/.exec(text);
  if (!opening)
    throw faultAt(
      source,
      1,
      'INVALID_FILTER',
      'There is no ISF header. Start with JSON in a comment: /*{ … }*/.',
    );
  const [start, end] = [opening.index + 2, text.indexOf('*/', opening.index)];
  const firstLine = lineAt(text, start);
  if (end < 0)
    throw faultAt(source, firstLine, 'INVALID_FILTER', 'The ISF header never ends. Close it with */.');
  try {
    // ISF's own hosts forgive a comma too many.
    return JSON5.parse<Fields>(text.slice(start, end));
  } catch (error) {
    const { lineNumber = 1, message } = error as SyntaxError & { lineNumber?: number };
    const reason = message.replace(/^JSON5: | at \d+:\d+$/g, '');
    throw faultAt(
      source,
      firstLine + lineNumber - 1,
      'INVALID_FILTER',
      `The ISF header is not JSON: ${reason}.`,
    );
  }
}
