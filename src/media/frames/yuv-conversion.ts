import { mat3, vec3 } from 'gl-matrix';
import { yuvToRgb, type Matrix } from '../yuv.js';
import type { Correction } from './frame-init.js';

/** One way of turning 8-bit YUV into RGB. */
export interface YuvConversion {
  readonly matrix: Matrix;
  readonly fullRange: boolean;
  /** libyuv's fixed-point arithmetic cannot weigh U by more than 2, which dulls blues and yellows. */
  readonly isCapped?: boolean;
}

/** Those that browsers have been seen to use. */
export const CONVERSIONS = /* @__PURE__ */ (['smpte170m', 'bt709', 'bt2020-ncl'] as const).flatMap(
  (matrix): YuvConversion[] => [
    { matrix, fullRange: false },
    { matrix, fullRange: true },
    { matrix, fullRange: false, isCapped: true },
  ],
);

/** The colour of every probe, in levels of Y, U and V. All the conversions differ on it, and none clips it. */
export const PROBE_YUV: vec3 = [120, 180, 190];

/** How far a browser's own rounding may take it from a conversion, in levels. */
const ROUNDING = 4;

/** A weight that is this near to the right one is left alone: it is out by two levels at most. */
const NEGLIGIBLE = 0.02;

/** `rgb = matrix * yuv + offset`, from 0 to 1. */
function affineOf(conversion: YuvConversion): { matrix: mat3; offset: vec3 } {
  const { matrix, offset } = yuvToRgb(conversion.matrix, conversion.fullRange, 8);
  const excess = conversion.isCapped ? Math.max(0, matrix[5] - 2) : 0;
  matrix[5] -= excess;
  offset[2] += (excess * 128) / 255;
  return { matrix, offset };
}

/** Gives how many levels `rgb` is from what the conversion makes of `yuv`. */
export function errorUnder(conversion: YuvConversion): (yuv: vec3, rgb: ArrayLike<number>) => number {
  const { matrix, offset } = affineOf(conversion);
  return (yuv, rgb) => {
    const linear = vec3.transformMat3([0, 0, 0], yuv, matrix);
    const errorIn = (at: number): number =>
      Math.abs(Math.min(Math.max(linear[at]! + offset[at]! * 255, 0), 255) - rgb[at]!);
    return Math.max(errorIn(0), errorIn(1), errorIn(2));
  };
}

/** The conversion that made this of the probes' colour. There is none if the browser did more than apply a matrix. */
export function conversionGiving(rgb: ArrayLike<number>): YuvConversion | undefined {
  const errors = CONVERSIONS.map((conversion) => errorUnder(conversion)(PROBE_YUV, rgb));
  const least = Math.min(...errors);
  return least <= ROUNDING ? CONVERSIONS[errors.indexOf(least)] : undefined;
}

/** From the RGB of one conversion to that of another, unless they are as good as the same. */
export function correctionBetween(used: YuvConversion, wanted: YuvConversion): Correction | undefined {
  const [from, to] = [affineOf(used), affineOf(wanted)];
  if ([...from.matrix].every((weight, at) => Math.abs(weight - to.matrix[at]!) < NEGLIGIBLE)) return;
  const matrix = mat3.multiply(mat3.create(), to.matrix, mat3.invert(mat3.create(), from.matrix)!);
  const offset = vec3.subtract(
    vec3.create(),
    to.offset,
    vec3.transformMat3(vec3.create(), from.offset, matrix),
  );
  return { matrix: [...matrix], offset: [...offset] };
}
