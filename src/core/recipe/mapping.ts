import { mat2d } from 'gl-matrix';
import { between, type Rect, type Size } from '../../base/geometry.js';

/** Clockwise. */
export type Rotation = 0 | 90 | 180 | 270;

// Plain arrays keep double precision, where gl-matrix's own constructors would round to 32 bits.
export const IDENTITY: mat2d = [1, 0, 0, 1, 0, 0];

const MIRROR: mat2d = [-1, 0, 0, 1, 1, 0];

const TURNS: Record<Rotation, mat2d> = {
  0: IDENTITY,
  90: [0, -1, 1, 0, 0, 1],
  180: [-1, 0, 0, -1, 1, 1],
  270: [0, 1, -1, 0, 1, 0],
};

/** `first`, then `second`. */
export function chain(first: mat2d, second: mat2d): mat2d {
  return mat2d.multiply([0, 0, 0, 0, 0, 0], second, first);
}

/** The map that shows `window` of an input, turned and then mirrored, over the whole output. */
export function windowMap([x, y, width, height]: Rect, rotation: Rotation = 0, flip = false): mat2d {
  return chain(flip ? chain(MIRROR, TURNS[rotation]) : TURNS[rotation], [width, 0, 0, height, x, y]);
}

/** From an image's 0…1 coordinates to those of a texture that holds only its pixels `area`. */
export function patchMap([x, y, w, h]: Rect, [width, height]: Size): mat2d {
  return [width / w, 0, 0, height / h, -x / w, -y / h];
}

/** Maps only turn by right angles, so a rect stays a rect. */
export function mapRect(map: mat2d, [x, y, w, h]: Rect): Rect {
  const left = map[0] * x + map[2] * y + map[4];
  const top = map[1] * x + map[3] * y + map[5];
  const right = left + map[0] * w + map[2] * h;
  const bottom = top + map[1] * w + map[3] * h;
  return between(Math.min(left, right), Math.min(top, bottom), Math.max(left, right), Math.max(top, bottom));
}

/** How many input pixels one output pixel spans, along the output's x and y. */
export function footprint(map: mat2d, output: Size, [width, height]: Size): Size {
  return [
    Math.abs(map[0] * width + map[1] * height) / output[0],
    Math.abs(map[2] * width + map[3] * height) / output[1],
  ];
}

/** Whether every output pixel falls exactly on one input pixel, so that nothing is interpolated. */
export function isAligned(map: mat2d, output: Size, input: Size): boolean {
  const near = (value: number, target: number): boolean => Math.abs(value - target) < 1e-6;
  const isWhole = (value: number): boolean => near(value, Math.round(value));
  return (
    footprint(map, output, input).every((span) => near(span, 1)) &&
    isWhole(map[4] * input[0]) &&
    isWhole(map[5] * input[1])
  );
}

/** One bilinear read misses pixels past this reduction. */
export const MAX_FOOTPRINT = 2.001;
