import { mat3, vec3 } from 'gl-matrix';
import type { Point } from '../../base/geometry.js';

/** What a context's numbers mean. Both have sRGB's white and curve, and Display P3 has deeper reds and greens. */
export type WorkingSpace = 'srgb' | 'display-p3';

/** CIE x and y of red, green and blue. */
export type Primaries = readonly [rx: number, ry: number, gx: number, gy: number, bx: number, by: number];

export const PRIMARIES = {
  srgb: [0.64, 0.33, 0.3, 0.6, 0.15, 0.06],
  'display-p3': [0.68, 0.32, 0.265, 0.69, 0.15, 0.06],
  bt2020: [0.708, 0.292, 0.17, 0.797, 0.131, 0.046],
} as const satisfies Record<string, Primaries>;

export const D65: Point = [0.3127, 0.329];

/** From XYZ to cone responses. Like every matrix here, it is column-major. */
const BRADFORD = [0.8951, -0.7502, 0.0389, 0.2664, 1.7135, -0.0685, -0.1614, 0.0367, 1.0296];

// Plain arrays keep double precision, where gl-matrix's own constructors would round to 32 bits.
const inverse = (matrix: mat3): mat3 => mat3.invert([], matrix) ?? Array<number>(9).fill(NaN);
const applied = (matrix: mat3, vector: vec3): vec3 => vec3.transformMat3([], vector, matrix);
const scaleColumns = (matrix: mat3, by: vec3): mat3 =>
  Array.from(matrix, (value, index) => value * by[Math.floor(index / 3)]!);
const xyzOf = ([x, y]: Point): vec3 => [x / y, 1, (1 - x - y) / y];

export function product(...matrices: mat3[]): mat3 {
  return matrices.reduce((left, right) => mat3.multiply([], left, right));
}

/** From linear light to XYZ. */
export function toXyz([rx, ry, gx, gy, bx, by]: Primaries, white = D65): mat3 {
  const columns = [rx, ry, 1 - rx - ry, gx, gy, 1 - gx - gy, bx, by, 1 - bx - by];
  return scaleColumns(columns, applied(inverse(columns), xyzOf(white)));
}

export function fromXyz(space: WorkingSpace): mat3 {
  return inverse(toXyz(PRIMARIES[space]));
}

/** Bradford's chromatic adaptation: what a colour under one white looks like under another, in XYZ. */
export function adaptation(from: Point, to: Point): mat3 {
  const gains = vec3.divide([], applied(BRADFORD, xyzOf(to)), applied(BRADFORD, xyzOf(from)));
  return product(scaleColumns(inverse(BRADFORD), gains), BRADFORD);
}

/** From linear light in one gamut to linear light in another. */
export function gamutMatrix(from: keyof typeof PRIMARIES, to: WorkingSpace): mat3 {
  return product(fromXyz(to), toXyz(PRIMARIES[from]));
}
