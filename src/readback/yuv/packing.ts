// 4:2:0 frames are made in one draw. Each texel holds a block of 4×2 pixels, and works out those pixels itself, so
// the picture is never stored as RGBA. The CPU then deals the texels' words out to the planes.
import { mat3, vec3 } from 'gl-matrix';
import { wholeRect, type Size } from '../base/geometry.js';
import { yuvToRgb, type Matrix } from '../media/yuv.js';
import {
  composite,
  createStage,
  stripComments,
  type Composite,
  type Read,
  type Stage,
} from '../core/index.js';
import { postOrder } from '../base/traverse.js';
import { ownStage } from './framing.js';

export type YuvFormat = 'I420' | 'NV12';

export interface Planes {
  readonly data: Uint8Array<ArrayBuffer>;
  readonly layout: { offset: number; stride: number }[];
}

const HELPERS = `vec3 fp_colorAt(float x, float y) { return clamp(fp_pixel(vec2(x, y)).rgb, 0.0, 1.0); }
uvec2 fp_pairsOf(vec4 levels) {
  vec4 bytes = floor(min(levels + 0.5, 255.0));
  return uvec2(ivec2(bytes.xz + 256.0 * bytes.yw));
}
uint fp_wordOf(vec4 levels) {
  uvec2 pairs = fp_pairsOf(levels);
  return pairs.x + 65536u * pairs.y;
}`;

/** The order of a block's two samples of `u` and two of `v`. */
const CHROMA = { I420: 'vec4(u, v)', NV12: 'vec4(u.x, v.x, u.y, v.y)' };

const rowAt = (y: string): string =>
  `mat4x3(${[...'xyzw'].map((column) => `fp_colorAt(x.${column}, ${y})`).join(', ')})`;

/**
 * Gives a word for each row of luma, and two bytes of chroma in each of the other two. A left-sited chroma sample
 * weighs three columns as 1-2-1, so a block also needs the column before it.
 */
const gatherAs = (format: YuvFormat): string => `vec2 corner = floor(uv * blocks) * vec2(4.0, 2.0) + 0.5;
  vec4 x = min(corner.x + vec4(0.0, 1.0, 2.0, 3.0), last.x) * texel.x;
  vec2 y = min(corner.y + vec2(0.0, 1.0), last.y) * texel.y;
  float before = max(corner.x - 1.0, 0.5) * texel.x;
  mat4x3 upper = ${rowAt('y.x')}, lower = ${rowAt('y.y')}, both = upper + lower;
  mat2x3 sited = mat2x3(
    fp_colorAt(before, y.x) + fp_colorAt(before, y.y) + 2.0 * both[0] + both[1], both[1] + 2.0 * both[2] + both[3]);
  vec2 u = toU * sited * 0.125 + zero.y, v = toV * sited * 0.125 + zero.z;
  return uvec4(fp_wordOf(toY * upper + zero.x), fp_wordOf(toY * lower + zero.x), fp_pairsOf(${CHROMA[format]}));`;

function blocksOf([width, height]: Size): Size {
  return [Math.ceil(width / 4), Math.ceil(height / 2)];
}

/** An image of words that holds `picture` over black. `toPlanes` reads it. */
export function packYuv(
  picture: Composite,
  format: YuvFormat,
  matrix: Matrix,
  fullRange: boolean,
): Composite {
  const [width, height] = picture.size;
  const size = blocksOf(picture.size);
  const decoding = yuvToRgb(matrix, fullRange, 8);
  const encoding = mat3.multiplyScalar([], mat3.invert([], decoding.matrix)!, 255);
  const row = (index: number): number[] => [0, 3, 6].map((column) => encoding[column + index]!);
  const own = stageFor(picture);
  const stage: Stage = {
    ...own,
    // A stage with no GLSL would be taken for a plain copy.
    glsl: own.glsl ?? 'return image;',
    helpers: [...own.helpers, HELPERS],
    uniforms: {
      ...own.uniforms,
      blocks: size,
      last: [width - 0.5, height - 0.5],
      texel: [1 / width, 1 / height],
      toY: row(0),
      toU: row(1),
      toV: row(2),
      zero: vec3.transformMat3([0, 0, 0], vec3.negate([0, 0, 0], decoding.offset), encoding),
    },
  };
  const layers = [{ stage, at: wholeRect(size), gather: gatherAs(format) }];
  return composite({ name: format, size, fullSize: size, content: 'data', format: 'rgba32ui', layers });
}

/** The stage that gives each pixel of a framed picture: the frame's own, unless that has to be drawn first. */
function stageFor(picture: Composite): Stage {
  const own = ownStage(picture);
  return own && canBeGathered(own) ? own : createStage({ name: 'frame', inputs: { image: picture } });
}

function canBeGathered(stage: Stage): boolean {
  const fusible = ({ reads }: Stage): Stage[] =>
    reads.flatMap(({ recipe, reach, sampling }) =>
      recipe.kind === 'stage' && !recipe.format && reach === undefined && !sampling ? [recipe] : [],
    );
  return postOrder([stage], fusible).every(suitsGathering);
}

/** GLSL that loops, or that is right only if a fragment is one pixel. */
const UNSUITED = /\b(for|while|dFdx|dFdy|fwidth|gl_FragCoord|discard)\b/;

/**
 * A block compiles ten copies of a stage, and runs ten for its eight pixels. That is too expensive for one that loops or
 * looks at its neighbours, though not for a table's reader. A mipmap's level would be chosen for the whole block.
 */
function suitsGathering({ glsl, helpers, reads }: Stage): boolean {
  const suits = ({ reach = Infinity, recipe }: Read): boolean =>
    reach === Infinity && (recipe.kind === 'stored' || recipe.format !== 'rgba8mip');
  const text = stripComments([glsl, ...helpers].join('\n'));
  return reads.every(suits) && !UNSUITED.test(text) && !hasVariables(stripComments(helpers.join('\n')));
}

/** Whether helpers declare a global variable, in which one pixel of a block would leave something for the next. */
function hasVariables(helpers: string): boolean {
  let outline = helpers.replace(/^\s*#.*/gm, '');
  for (let before; before !== outline;) [before, outline] = [outline, outline.replace(/{[^{}]*}/g, '@')];
  return /(^|[;@])\s*(?!const\b|precision\b)\w[^;@]*;/.test(outline);
}

/** Deals what `packYuv` drew out to planes with no padding, in bytes that it gets from `allocate`. */
export function toPlanes(
  words: Uint32Array,
  [width, height]: Size,
  format: YuvFormat,
  allocate: (length: number) => Uint8Array<ArrayBuffer>,
): Planes {
  const [across, down] = blocksOf([width, height]);
  const blocks = across * down;
  const bytes = allocate(12 * blocks);
  deal(words, across, down, format, bytes.buffer);

  const layout: Planes['layout'] = [];
  let end = 0;
  /** Moves a plane up behind the last, and leaves out what pads it to whole blocks. */
  const addPlane = (start: number, padded: number, stride: number, rows: number): void => {
    layout.push({ offset: end, stride });
    if (start !== end || padded !== stride) {
      for (let row = 0, from = start; row < rows; row++, from += padded)
        bytes.copyWithin(end + row * stride, from, from + stride);
    }
    end += rows * stride;
  };
  const chromaWidth = Math.ceil(width / 2);
  addPlane(0, 4 * across, width, height);
  if (format === 'NV12') addPlane(8 * blocks, 4 * across, 2 * chromaWidth, down);
  else for (const start of [8 * blocks, 10 * blocks]) addPlane(start, 2 * across, chromaWidth, down);
  return { data: bytes.subarray(0, end), layout };
}

/** Fills planes that are whole blocks wide and high. */
function deal(
  words: Uint32Array,
  across: number,
  down: number,
  format: YuvFormat,
  planes: ArrayBuffer,
): void {
  const luma = new Uint32Array(planes, 0, 2 * across * down);
  const chroma = new Uint16Array(planes, luma.byteLength);
  const step = format === 'NV12' ? 2 : 1;
  const apart = format === 'NV12' ? 1 : across * down;
  for (let row = 0, from = 0, pair = 0; row < down; row++) {
    for (let to = 2 * row * across, end = to + across; to < end; to++, from += 4, pair += step) {
      luma[to] = words[from]!;
      luma[to + across] = words[from + 1]!;
      chroma[pair] = words[from + 2]!;
      chroma[pair + apart] = words[from + 3]!;
    }
  }
}
