import { mat3, vec3 } from 'gl-matrix';

/** The shares of red and blue in luma, by WebCodecs' names for the matrices. It has none for the last two. */
export const LUMA_WEIGHTS = {
  bt709: [0.2126, 0.0722],
  smpte170m: [0.299, 0.114],
  bt470bg: [0.299, 0.114],
  'bt2020-ncl': [0.2627, 0.0593],
  smpte240m: [0.212, 0.087],
  fcc: [0.3, 0.11],
} as const;

/** With `rgb`, the three planes are green, blue and red. */
export type Matrix = keyof typeof LUMA_WEIGHTS | 'rgb';

/** The numbers by which streams name them, from H.273. */
export const MATRIX_CODES: Readonly<Record<Matrix, number>> = {
  rgb: 0,
  bt709: 1,
  fcc: 4,
  bt470bg: 5,
  smpte170m: 6,
  smpte240m: 7,
  'bt2020-ncl': 9,
};

export function matrixNamed(code: number | undefined): Matrix | undefined {
  return (Object.keys(MATRIX_CODES) as Matrix[]).find((name) => MATRIX_CODES[name] === code);
}

/** `rgb = matrix * yuv + offset`, for samples scaled so that the largest code is 1. */
export function yuvToRgb(name: Matrix, fullRange: boolean, bits: number): { matrix: mat3; offset: vec3 } {
  const code = 2 ** (bits - 8) / (2 ** bits - 1);
  const [black, lumaSpan, chromaSpan] = fullRange ? [0, 1, 1] : [16 * code, 219 * code, 224 * code];
  const isRgb = name === 'rgb';
  const spans = isRgb ? [lumaSpan, lumaSpan, lumaSpan] : [lumaSpan, chromaSpan, chromaSpan];
  const matrix = columnsOf(name).map((value, index) => value / spans[Math.floor(index / 3)]!) as mat3;
  const zero = isRgb ? black : 128 * code;
  return { matrix, offset: vec3.transformMat3([0, 0, 0], [-black, -zero, -zero], matrix) };
}

function columnsOf(name: Matrix): number[] {
  if (name === 'rgb') return [0, 1, 0, 0, 0, 1, 1, 0, 0];
  const [red, blue] = LUMA_WEIGHTS[name];
  const green = 1 - red - blue;
  const [fromV, fromU] = [2 * (1 - red), 2 * (1 - blue)];
  return [1, 1, 1, 0, (-fromU * blue) / green, fromU, fromV, (-fromV * red) / green, 0];
}
