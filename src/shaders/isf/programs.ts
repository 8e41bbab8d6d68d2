// What ISF promises its two shaders, and the varyings between them.
import { faultAt } from '../glsl/source.js';
import { renamed, spell, type Translated, type Variable } from '../glsl/translate.js';
import type { Pass, Program } from '../pass.js';

/** Of WebGL2's 15 vectors, the engine needs the rest. */
const MAX_CARRIED = 12;

const [COLOR, DATA, COORD, POSITION] = ['gl_FragColor', 'gl_FragData', 'gl_FragCoord', 'gl_Position'].map(
  renamed,
);

const IMAGES = `vec4 IMG_NORM_PIXEL(int image, vec2 p) { return host_read(image, p); }
vec4 IMG_PIXEL(int image, vec2 p) { return host_read(image, p / host_size(image)); }
vec4 IMG_THIS_NORM_PIXEL(int image) { return host_read(image, host_position); }
vec4 IMG_THIS_PIXEL(int image) { return host_read(image, host_position); }
vec2 IMG_SIZE(int image) { return host_size(image); }`;

const VERTEX = `vec4 ${POSITION};
void isf_vertShaderInit() { ${POSITION} = vec4(host_position * 2.0 - 1.0, 0.0, 1.0); }
void vv_vertShaderInit() { isf_vertShaderInit(); }`;

export type Programs = Program & Pick<Pass, 'vertex'>;

/** A vertex shader that neither moves the corners nor hands anything on is left out, so that the pass can fuse. */
export function programsOf(fragment: Translated, vertex: Translated | undefined): Programs {
  const output = fragment.varyings.find(({ qualifier }) => qualifier === 'out');
  const color = output ? spell(output.name) : fragment.names.has('gl_FragData') ? `${DATA}[0]` : COLOR;
  const program = (unpack: string): Program => ({
    texts: [fragment],
    prelude: `vec4 ${COLOR}, ${DATA}[1];\n${IMAGES}`,
    main: `${unpack} ${color} = vec4(0.0); main(); return ${color};`,
  });
  const isWritten = ({ name }: Variable): boolean => !!vertex?.varyings.some((each) => each.name === name);
  const varyings = fragment.varyings.filter((varying) => varying !== output && isWritten(varying));
  const unset = fragment.varyings.find(
    (varying) => varying !== output && !isWritten(varying) && isRead(fragment, varying),
  );
  if (unset) {
    const complaint = `No vertex shader sets ${unset.name}. Pass the text of this file's .vs as { vertex }.`;
    throw faultAt(fragment.source, unset.line, 'INVALID_FILTER', complaint);
  }
  const moves = vertex?.names.has('gl_Position');
  if (!vertex || !(moves || varyings.length)) return program('');

  const numbers = varyings.flatMap((varying) => numbersOf(fragment, varying));
  const pack = numbers.map((number, index) => `${slot(index)} = ${number};`);
  const unpack = numbers.map((number, index) => `${number} = ${slot(index)};`);
  let carries = Math.ceil(numbers.length / 4);
  if (moves) {
    const clip = `host_carried[${carries++}]`;
    pack.push(`${clip} = ${POSITION};`);
    unpack.push(`${COORD}.xy = floor((${clip}.xy / ${clip}.w * 0.5 + 0.5) * host_resolution) + 0.5;`);
  }
  if (carries > MAX_CARRIED) {
    const complaint = `The varyings take ${carries} vectors. Keep them within ${MAX_CARRIED}.`;
    throw faultAt(fragment.source, varyings.at(-1)!.line, 'TOO_LARGE', complaint);
  }
  return {
    ...program(unpack.join(' ')),
    vertex: {
      texts: [vertex],
      prelude: `${VERTEX}\n${IMAGES}`,
      main: `isf_vertShaderInit(); main(); ${pack.join(' ')} return ${POSITION};`,
      carries,
    },
  };
}

const isRead = ({ glsl }: Translated, { name }: Variable): boolean =>
  glsl.split(new RegExp(`\\b${spell(name)}\\b`), 3).length > 2;

const slot = (index: number): string => `host_carried[${index >> 2}].${'xyzw'[index % 4]}`;

/** The GLSL for each float in a varying. */
function numbersOf({ source, macros }: Translated, { name, type, length, line }: Variable): string[] {
  const [, kind, side] = /^(?:float|(vec|mat)([234]))$/.exec(type) ?? [];
  const count = length === undefined ? 0 : Number(macros.get(length) ?? length);
  if ((!kind && type !== 'float') || !(count <= 4 * MAX_CARRIED)) {
    const complaint = `The varying ${name} is not supported. Use floats, in an array of a short, written length at most.`;
    throw faultAt(source, line, 'UNSUPPORTED', complaint);
  }
  const dimensions = [count, kind && Number(side), kind === 'mat' && Number(side)].filter(
    Boolean,
  ) as number[];
  return dimensions.reduce(
    (paths, size) => paths.flatMap((path) => Array.from({ length: size }, (_, index) => `${path}[${index}]`)),
    [spell(name)],
  );
}
