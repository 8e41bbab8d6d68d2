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

/** The bounds of a mapped rect. */
export function mapRect(map: mat2d, [x, y, w, h]: Rect): Rect {
  const edge = (axis: 0 | 1, outer: typeof Math.min): number => {
    const [across, down] = [map[axis], map[axis + 2]!];
    return across * x + down * y + map[axis + 4]! + outer(across * w, 0) + outer(down * h, 0);
  };
  return between(edge(0, Math.min), edge(1, Math.min), edge(0, Math.max), edge(1, Math.max));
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
