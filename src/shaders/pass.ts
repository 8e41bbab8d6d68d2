// One run of an imported shader, as one step of a filter. Every name that the host adds starts with `host_`.
import { FramepipeError } from '../base/errors.js';
import { sameNumbers, type Size } from '../base/geometry.js';
import {
  draw,
  scaleOf,
  type DrawOptions,
  type Stage,
  type ReadOptions,
  type Recipe,
  type Uniform,
} from '../core/index.js';
import { faultAt } from './glsl/source.js';
import { BASIC_TYPE, declare, renamed, spell, type Translated } from './glsl/translate.js';
import { lookupsFor, readsOf, type BoundImage } from './lookups.js';

/** WebGL2 guarantees no more samplers. */
const MAX_READS = 16;

/** What the shader takes for a uniform: its type, and what to construct it from. A string is GLSL. */
export type Value = readonly [type: string, ...parts: (Uniform | string)[]];

type Origins = Map<string, readonly [part: string, text: string]>;

/** One of the two shaders of a pass. */
export interface Program {
  /** The author's texts, in order. */
  readonly texts: readonly Translated[];
  /** What the format promises them. It may use the values, the images, `host_position` and `host_resolution`. */
  readonly prelude?: string;
  /** Statements that call the author's entry point, and return a `vec4`. */
  readonly main: string;
}

export interface Pass extends Program {
  readonly name: string;
  /** In full-size pixels. */
  readonly size: Size;
  /** Its frames give the time, whether or not the shader reads it. */
  readonly clock: Recipe | undefined;
  readonly images: readonly BoundImage[];
  /** The images are read at this pixel alone, so the filters above can fuse in. */
  readonly pointwise?: boolean;
  readonly values: ReadonlyMap<string, Value>;
  /** A picture with straight alpha, a picture whose alpha means nothing, or a buffer of this format. */
  readonly result: 'straight' | 'opaque' | 'rgba8' | 'rgba32f';
  /** Runs at each corner, and returns GL's position. Both programs have `host_carried`, of so many vectors. */
  readonly vertex?: Program & { readonly carries: number };
}

/** Two triangles, as a strip from the bottom left has them. */
const CORNER = `int host_corner = gl_VertexID % 3 + gl_VertexID / 3;
host_position = vec2(host_corner & 1, host_corner >> 1);
uv = vec2(host_position.x, 1.0 - host_position.y);
vec4 host_clip = host_main(carried);
return vec4((host_clip.w + vec2(host_clip.x, -host_clip.y)) * 0.5, host_clip.zw);`;

export const PREMULTIPLY = `host_color = clamp(host_color, 0.0, 1.0);
return vec4(host_color.rgb * host_color.a, host_color.a);`;

const RESULTS = {
  straight: PREMULTIPLY,
  opaque: 'return clamp(host_color, 0.0, 1.0);',
  rgba8: 'return host_color;',
  rgba32f: 'return host_color;',
};

/** A parameter as a uniform of that type. A colour may have come with or without its alpha. */
export function valueOf(type: string, param: unknown): Value {
  if (typeof param !== 'object') return [type, Number(param)];
  return [type, [...(param as number[]), 1].slice(0, Number(type.at(-1)))];
}

export const usesName = ({ texts }: Pick<Program, 'texts'>, name: string): boolean =>
  texts.some(({ names }) => names.has(name));

export function valuesUsedBy(
  programs: readonly Pick<Program, 'texts'>[],
  all: Record<string, Value>,
): Map<string, Value> {
  return new Map(Object.entries(all).filter(([name]) => programs.some((program) => usesName(program, name))));
}

/** What `historyOf` needs to know of a buffer. */
export function bufferLike(fullSize: Size, clock: Recipe | undefined): Recipe {
  return { size: drawnSize(fullSize, clock), fullSize, content: 'data' };
}

/** A transparent image, which is never stored unless it is sampled. */
export function blank(size: Size = [1, 1]): Recipe {
  return draw({ name: 'blank', size, fullSize: size, alpha: 'premultiplied', glsl: 'return vec4(0.0);' });
}

export function drawPass(pass: Pass): Recipe {
  const { name, size: fullSize, images, values, result, vertex } = pass;
  const size = drawnSize(fullSize, pass.clock);
  const uniforms: Record<string, Uniform> = { host_resolution: fullSize };
  images.forEach(({ image }, index) => (uniforms[`host_size${index}`] = image.fullSize));
  [...values.values()].forEach(([, ...parts], index) =>
    parts.forEach((part, place) => typeof part !== 'string' && (uniforms[partName(index, place)] = part)),
  );
  const isBuffer = result === 'rgba8' || result === 'rgba32f';
  const run = `host_position = vec2(uv.x, 1.0 - uv.y);\nvec4 host_color = host_main(${vertex ? 'carried' : ''});`;
  const origins: Origins = new Map();
  const options: DrawOptions & Pick<Stage, 'origins'> = {
    name,
    size,
    fullSize,
    origins,
    inputs: inputsOf(pass, size),
    uniforms,
    helpers: helpersOf(pass, pass, origins),
    glsl: `${run}\nif (host_discarded) host_color = vec4(0.0);\n${RESULTS[result]}`,
    alpha: isBuffer ? 'data' : 'premultiplied',
    format: isBuffer ? result : undefined,
    opaque: result === 'opaque',
    rescaling: 'never',
    geometry: vertex && {
      helpers: helpersOf(pass, vertex, origins),
      glsl: CORNER,
      primitive: 'triangles',
      vertices: 6,
      carries: vertex.carries,
    },
  };
  return draw(options);
}

/** A reduced preview shrinks a pass with the picture, but never the few pixels in which a shader keeps its state. */
function drawnSize(fullSize: Size, clock: Recipe | undefined): Size {
  const scale = clock ? scaleOf(clock) : 1;
  const side = (axis: 0 | 1): number =>
    Math.min(fullSize[axis], Math.max(Math.round(fullSize[axis] * scale), clock?.size[axis] ?? 1));
  return sameNumbers(fullSize, clock?.fullSize) ? clock!.size : [side(0), side(1)];
}

function inputsOf(pass: Pass, size: Size): Record<string, Recipe | ReadOptions> {
  const { images, pointwise, vertex, clock = blank(size) } = pass;
  const reads = pointwise
    ? Object.fromEntries(images.map(({ image }, index) => [`host_read${index}`, image]))
    : readsOf(images, textOf(pass) + (vertex ? textOf(vertex) : ''));
  // A reach spares a larger one from being halved. The first input also decides whether the result is colour or data.
  const reach = clock.size.some((side, axis) => side > size[axis]!) ? 0 : undefined;
  const inputs = images[0]?.image === clock ? reads : { host_clock: { image: clock, reach }, ...reads };
  if (Object.keys(inputs).length <= MAX_READS) return inputs;
  throw new FramepipeError('TOO_LARGE', `${pass.name} reads too many images. Use fewer than ${MAX_READS}.`);
}

const partName = (value: number, place: number): string => `host_value${value}x${place}`;

const textOf = ({ texts }: Program): string => texts.map(({ glsl }) => glsl).join('\n');

function helpersOf(pass: Pass, program: Program, origins: Origins): string[] {
  const { texts, main } = program;
  const parameters = pass.vertex ? `inout vec4 host_carried[${pass.vertex.carries}]` : '';
  const initialisers = texts.flatMap((text) => text.initialisers).join(' ');
  // After the author's last line, where an error in calling their entry point is reported as theirs.
  const entry = `vec4 host_main(${parameters}) { host_begin(); ${initialisers} ${main} }`;
  return [
    preludeOf(pass, program),
    ...texts.map(({ source, glsl }, index) => {
      const helper = index < texts.length - 1 ? glsl : `${glsl}\n${entry}`;
      origins.set(helper, [source.part, source.text]);
      return helper;
    }),
  ];
}

function preludeOf(pass: Pass, program: Program): string {
  const { images, values, pointwise = false } = pass;
  const named = images.map((image) => ({ ...image, name: spell(image.name) }));
  const given = [...values].map(([name, [type, ...parts]], index) => ({
    declaration: `${type} ${spell(name)};`,
    assignment: `${spell(name)} = ${type}(${parts.map((part, place) => (typeof part === 'string' ? part : partName(index, place))).join()});`,
  }));
  const derivatives = program === pass && (usesName(pass, 'dFdx') || usesName(pass, 'dFdy'));
  return [
    'vec2 host_position;\nbool host_discarded;',
    `vec4 ${renamed('gl_FragCoord')};`,
    ...given.map(({ declaration }) => declaration),
    ...unsetUniforms(pass, program),
    lookupsFor(named, textOf(program), pointwise),
    derivatives ? DERIVATIVES : '',
    'void host_begin() {\nhost_discarded = false;',
    `${renamed('gl_FragCoord')} = vec4(floor(host_position * host_resolution) + 0.5, 0.5, 1.0);`,
    derivatives ? AXES : '',
    ...given.map(({ assignment }) => assignment),
    '}',
    program.prelude ?? '',
  ].join('\n');
}

/** Those that the author declares and nothing sets. As in GL, they are zero. */
function unsetUniforms({ values, images }: Pass, { texts }: Program): string[] {
  const known = new Set([...values.keys(), ...images.map(({ name }) => name)]);
  return texts.flatMap(({ source, uniforms }) =>
    uniforms.flatMap((uniform) => {
      if (known.has(uniform.name)) return [];
      known.add(uniform.name);
      if (BASIC_TYPE.test(uniform.type)) return spell(declare(uniform));
      const complaint = `Nothing can set the ${uniform.type} uniform ${uniform.name}. Remove it.`;
      throw faultAt(source, uniform.line, 'UNSUPPORTED', complaint);
    }),
  );
}

// The rows of a framebuffer run down and a canvas's up, and a filter below may turn the picture. The shader's own
// axes stay as they are.
const DERIVATIVES = [
  'vec2 host_across, host_up;',
  ...['float', 'vec2', 'vec3', 'vec4'].flatMap((type) => [
    `${type} ${renamed('dFdx')}(${type} v) { return dFdx(v) * host_across.x + dFdy(v) * host_across.y; }`,
    `${type} ${renamed('dFdy')}(${type} v) { return dFdx(v) * host_up.x + dFdy(v) * host_up.y; }`,
  ]),
].join('\n');

const AXES = `host_across = round(normalize(vec2(dFdx(host_position.x), dFdy(host_position.x))));
host_up = round(normalize(vec2(dFdx(host_position.y), dFdy(host_position.y))));`;
