import { FramepipeError, show } from '../base/errors.js';
import type { ParamSpec } from '../base/params.js';
import type { FilterFactory } from '../core/index.js';
import { NODE } from '../scene/specs.js';
import { faultAt, readSource } from './glsl/source.js';
import { checkEntry, translate, type Translated, type Variable } from './glsl/translate.js';
import { defineImported, nameFrom } from './imported-filter.js';
import { drawPass, valueOf, type Value } from './pass.js';

/** An entry of the `gl-transitions` package. Its other fields are ignored. */
export interface GlTransition {
  readonly glsl: string;
  /** What errors, `explain` and presets call the filter. Default `transition`. */
  readonly name?: string;
  /** Defaults to what the comments beside its uniforms say, as in `uniform float size; // = 0.2`. */
  readonly defaultParams?: Readonly<Record<string, unknown>>;
}

const PROGRESS = { type: 'number', default: 0, range: [0, 1] } as const;

const PRELUDE = `vec4 getFromColor(vec2 p) { return host_read(host_from, p); }
vec4 getToColor(vec2 p) { return host_read(host_to, p); }`;

/**
 * Makes a filter factory of a [GL Transition](https://gl-transitions.com), or of its text alone. Its inputs are from
 * and to, and its parameters are `progress` and the shader's uniforms. A sampler takes a node, and reads from until
 * it is set.
 */
export function fromGlTransition(entry: GlTransition | string): FilterFactory {
  if (typeof entry !== 'string' && typeof (entry as Partial<GlTransition> | null)?.glsl !== 'string') {
    throw new FramepipeError(
      'INVALID_ARGUMENT',
      `fromGlTransition was given ${show(entry)}. Pass an entry of gl-transitions, or its GLSL.`,
    );
  }
  const {
    glsl,
    name: given,
    defaultParams = {},
  }: GlTransition = typeof entry === 'string' ? { glsl: entry } : entry;
  const name = nameFrom('fromGlTransition', given, 'transition');
  const text = translate(readSource(name, 'GLSL', glsl));
  checkEntry([text], 'transition', 'vec4 transition(vec2 uv)');

  const uniforms = text.uniforms.filter((uniform) => uniform.name !== 'progress' && uniform.name !== 'ratio');
  const lines = text.source.text.split('\n');
  const specs = uniforms.map((uniform) => {
    const { name, line } = uniform;
    const value = Object.hasOwn(Object(defaultParams) as object, name) ? defaultParams[name] : undefined;
    return [name, specOf(text, uniform, value ?? commentedDefault(lines[line - 1]!, name))] as const;
  });
  const samplers = uniforms.filter(({ type }) => type === 'sampler2D');
  const numbers = uniforms.filter(({ type }) => type !== 'sampler2D');

  return defineImported({
    name,
    inputCount: 2,
    params: { progress: PROGRESS, ...Object.fromEntries(specs) },
    build(params, [from, to, ...further], { outputSize }) {
      const size = outputSize ?? from.fullSize;
      return drawPass({
        name,
        size,
        clock: from,
        texts: [text],
        images: [
          { name: 'host_from', image: from },
          { name: 'host_to', image: to },
          ...samplers.map(({ name }, index) => ({ name, image: further[index] ?? from })),
        ],
        values: new Map<string, Value>([
          ['progress', ['float', params.progress as number]],
          ['ratio', ['float', size[0] / size[1]]],
          ...numbers.map(({ name, type }): [string, Value] => [name, valueOf(type, params[name])]),
        ]),
        prelude: PRELUDE,
        main: 'return transition(host_position);',
        result: 'straight',
      });
    },
  });
}

/** The numbers in a comment such as `// = vec2(0.5, 1.0)` that follows `name`. */
function commentedDefault(line: string, name: string): number[] {
  const after = line.slice(line.search(new RegExp(`\\b${name}\\b`)));
  const [, value = ''] = /\/[/*] *=([^;/]*)/.exec(after) ?? [];
  const words = value.replace(/^ *\w+ *\(/, '').match(/true|false|-?[\d.]+(?:e-?\d+)?/g) ?? [];
  return words.map((word) => (word === 'true' ? 1 : Number(word) || 0));
}

function specOf({ source }: Translated, { name, type, length, line }: Variable, value: unknown): ParamSpec {
  if (length !== undefined || !/^(float|int|bool|[ib]?vec[234]|sampler2D)$/.test(type)) {
    const kind = length === undefined ? `a ${type}` : 'an array';
    throw faultAt(source, line, 'UNSUPPORTED', `The uniform ${name} is ${kind}, which no parameter can be.`);
  }
  if (type === 'sampler2D') return NODE;
  const given = [value].flat().map(Number);
  const first = given[0] ?? 0;
  if (type === 'bool') return { type: 'boolean', default: !!first };
  if (!type.includes('vec')) {
    const range = [Math.min(0, 2 * first), Math.max(1, 2 * Math.abs(first))] as const;
    return { type: type === 'int' ? 'integer' : 'number', default: first, range };
  }
  const vector = Array.from({ length: Number(type.at(-1)) }, (_, index) => given[index] ?? first);
  const isColor = /^vec[34]$/.test(type) && /colou?r|clr/i.test(name);
  const isPoint = type === 'vec2' && /cent(er|re)/i.test(name);
  return { type: isColor ? 'color' : isPoint ? 'point' : 'vector', default: vector } as ParamSpec;
}
