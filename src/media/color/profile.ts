import type { mat3 } from 'gl-matrix';
import type { Point } from '../../base/geometry.js';
import {
  adaptation,
  D65,
  fromXyz,
  PRIMARIES,
  product,
  toXyz,
  type Primaries,
  type WorkingSpace,
} from './gamut.js';

/** From a stored level to linear light, both from 0 to 1. */
export type ToneCurve = (level: number) => number;

/** What a picture's numbers mean, where a curve for each channel and a matrix can say it. */
export interface ColorProfile {
  readonly curves: readonly [red: ToneCurve, green: ToneCurve, blue: ToneCurve];
  /** From linear light to XYZ under D65. */
  readonly toXyz: mat3;
}

export const srgbCurve: ToneCurve = (level) =>
  level <= 0.04045 ? level / 12.92 : ((level + 0.055) / 1.055) ** 2.4;

export function profileOf(
  curve: ToneCurve,
  primaries: Primaries = PRIMARIES.srgb,
  white: Point = D65,
): ColorProfile {
  return { curves: [curve, curve, curve], toXyz: product(adaptation(white, D65), toXyz(primaries, white)) };
}

export function hasSrgbCurves({ curves }: ColorProfile): boolean {
  const levels = Array.from({ length: 33 }, (_, step) => step / 32);
  const isNear = (light: number, level: number): boolean =>
    light > srgbCurve(level - 0.5 / 255) && light < srgbCurve(level + 0.5 / 255);
  return curves.every((curve) => levels.every((level) => isNear(curve(level), level)));
}

/** The working space that a profile describes, as nearly as profiles of one space agree, or else the profile. */
export function simplified(profile: ColorProfile): ColorProfile | WorkingSpace {
  const hasGamutOf = (space: WorkingSpace): boolean =>
    Array.from(product(fromXyz(space), profile.toXyz)).every(
      (value, index) => Math.abs(value - Number(index % 4 === 0)) < 0.002,
    );
  return (hasSrgbCurves(profile) && (['srgb', 'display-p3'] as const).find(hasGamutOf)) || profile;
}

/** By H.273's numbers. As in video, 2, which says nothing, and the standard-definition ones count as sRGB's. */
const CODED_PRIMARIES: Readonly<Record<number, keyof typeof PRIMARIES>> = {
  1: 'srgb',
  2: 'srgb',
  5: 'srgb',
  6: 'srgb',
  7: 'srgb',
  9: 'bt2020',
  12: 'display-p3',
};
const CODED_GAMMAS: Readonly<Record<number, number>> = { 4: 2.2, 5: 2.8, 8: 1 };
/** sRGB's own curve, and video's, which are shown as that. */
const SHOWN_AS_SRGB = [1, 2, 6, 13, 14, 15];

/** The profile that H.273's code points name, unless it is HDR or a rare one. */
export function profileOfCodes([primaries, transfer]: readonly [number, number]): ColorProfile | undefined {
  const [gamut, gamma] = [CODED_PRIMARIES[primaries], CODED_GAMMAS[transfer]];
  if (!gamut || !(gamma || SHOWN_AS_SRGB.includes(transfer))) return;
  return profileOf(gamma ? (level) => level ** gamma : srgbCurve, PRIMARIES[gamut]);
}
