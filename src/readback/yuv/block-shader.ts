import { mat3, vec3 } from 'gl-matrix';
import type { Size } from '../../base/geometry.js';
import { literal } from '../../color/glsl.js';
import { NO_TRANSFORM, type GatheringLayer, type Inlined, type StageWriter } from '../../core/index.js';
import { yuvToRgb, type Matrix } from '../../media/yuv.js';
import { readBlock } from './block-reads.js';

export interface BlockLayer extends GatheringLayer {
  /** `isAbreast` is for a plan from `readingAbreast`. */
  readonly gather: (writer: StageWriter, isSoftware: boolean, isAbreast?: boolean) => string;
}

export const BLOCK: Size = [4, 2];

export function blocksOf([width, height]: Size): Size {
  return [Math.ceil(width / BLOCK[0]), Math.ceil(height / BLOCK[1])];
}

// Floats hold 24 bits exactly. Chroma stops short of 255.5, which would round to 256.
const WORDS = `uint fp_word(float low, float high) { return uint(int(low)) + 16777216u * uint(int(high)); }
uint fp_lumaWord(vec4 levels) {
  vec4 bytes = floor(levels);
  return fp_word(dot(bytes.xyz, vec3(1.0, 256.0, 65536.0)), bytes.w);
}
uint fp_chromaWord(vec4 levels, float ownWeight) {
  vec4 c = min(levels, 255.4) + 0.5;
  return fp_word(floor(4.0 * (ownWeight * c.x + c.y) + 0.5) + 4096.0 * floor(4.0 * c.w + 0.5), 0.25 * (c.y + c.w) + 0.5 * c.z);
}`;

/** Whether it only copies a stage in its own draw. In bytes, all but a draw's last stage clamp what they give. */
function copiesStage({ stage, inputs: [input] }: Inlined): boolean {
  return (
    stage.glsl === undefined && 'stage' in input! && (input.stage.glsl !== undefined || copiesStage(input))
  );
}

/**
 * Gives a word for each row of luma, one for U and one for V. A left-sited chroma sample weighs three columns as 1-2-1,
 * so a block's first needs the last column of the block before. A chroma word therefore holds, from its low end: that
 * sample without that column, and its own last column's share of the next, each as 12 bits of 16ths; then its second sample.
 */
export function blockShader(size: Size, matrix: Matrix, fullRange: boolean): BlockLayer['gather'] {
  const decoding = yuvToRgb(matrix, fullRange, 8);
  const encoding = mat3.multiplyScalar([], mat3.invert([], decoding.matrix)!, 255);
  const zero = vec3.transformMat3([0, 0, 0], vec3.negate([0, 0, 0], decoding.offset), encoding);
  const levelsOf = (channel: number, colors: string, scale: number, rounding: number): string => {
    const weights = [0, 3, 6].map((column) => scale * encoding[column + channel]!);
    return `${literal('vec3', weights)} * ${colors} + ${(zero[channel]! + rounding).toFixed(5)}`;
  };
  const luma = (row: string): string => `fp_lumaWord(${levelsOf(0, row, 1, 0.5)})`;
  const chroma = (channel: number): string =>
    `fp_chromaWord(${levelsOf(channel, 'both', 0.5, 0)}, ownWeight)`;

  return (writer, isSoftware, isAbreast = false) => {
    const { draw, source, coordinates, statements, packer } = writer;
    const [width, height] = size;
    const numbers = [...blocksOf(size), width - 0.5, height - 0.5, 1 / width, 1 / height];
    const [blocks, last, texel] = packer.vectors([2, 2, 2], () => numbers);
    const reads = isSoftware
      ? draw.taps.flatMap((tap) => readBlock(writer, tap, size, BLOCK, isAbreast) ?? [])
      : [];
    const color = writer.evaluate(draw.root);
    const uv = coordinates.inImage(NO_TRANSFORM, undefined);
    const pixelAt = (column: number, row: number): string =>
      `fp_pixel(${[`vec2(x[${column}], y[${row}])`, ...reads.map(({ at }) => at(column, row))].join(', ')})`;
    const rowAt = (row: number): string =>
      `mat4x3(${[0, 1, 2, 3].map((column) => pixelAt(column, row)).join(', ')})`;
    return [
      source.text,
      WORDS,
      `vec3 fp_pixel(${['vec2 uv', ...reads.map(({ name }) => `vec4 ${name}`)].join(', ')}) {`,
      // To be drawn at any place, a pixel works its coordinates out for itself. They hide the varyings.
      ...coordinates.assignments().map((assignment) => `vec2 ${assignment}`),
      ...statements,
      `return ${copiesStage(draw.root) ? `${color}.rgb` : `clamp(${color}.rgb, 0.0, 1.0)`};\n}\nvoid main() {`,
      `vec2 corner = floor(${uv} * ${blocks}) * ${literal('vec2', BLOCK)};`,
      ...reads.flatMap(({ statements }) => statements),
      `vec4 x = min(corner.x + vec4(0.5, 1.5, 2.5, 3.5), ${last}.x) * ${texel}.x;
vec2 y = min(corner.y + vec2(0.5, 1.5), ${last}.y) * ${texel}.y;
mat4x3 upper = ${rowAt(0)}, lower = ${rowAt(1)}, both = upper + lower;
float ownWeight = max(3.0 - corner.x, 2.0);
fp_color = uvec4(${luma('upper')}, ${luma('lower')}, ${chroma(1)}, ${chroma(2)});`,
    ].join('\n');
  };
}
