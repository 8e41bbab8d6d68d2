import type { mat3 } from 'gl-matrix';
import type { Point } from '../../base/geometry.js';
import {
  adaptation,
  D65,
  fromXyz,
  PRIMARIES,
  product,
  toXyz,
  type WorkingSpace,
} from '../../media/color/gamut.js';

const D65_MIREDS = 1e6 / 6504;
/** What the sliders span each way: from 4300 K to 13,500 K, and this far off the black body's locus in CIE 1960. */
const MIREDS = 80;
const DUV = 0.02;

/** Krystek's fit to the colour of a black body, as CIE 1960 u and v. */
function blackBody(mireds: number): Point {
  const kelvins = 1e6 / mireds;
  const quadratic = (a: number, b: number, c: number): number => a + (b + c * kelvins) * kelvins;
  return [
    quadratic(0.860117757, 1.54118254e-4, 1.28641212e-7) / quadratic(1, 8.42420235e-4, 7.08145163e-7),
    quadratic(0.317398726, 4.22806245e-5, 4.20481691e-8) / quadratic(1, -2.89741816e-5, 1.61456053e-7),
  ];
}

/** The light that the sliders correct for, as CIE x and y. It keeps D65's small distance from the locus. */
function illuminant(temperature: number, tint: number): Point {
  const mireds = D65_MIREDS - MIREDS * temperature;
  const [here, next, neutral] = [blackBody(mireds), blackBody(mireds + 1), blackBody(D65_MIREDS)];
  const [alongU, alongV] = [next[0] - here[0], next[1] - here[1]];
  const greener = (DUV * tint) / Math.hypot(alongU, alongV);
  const divisor = 12 * D65[1] - 2 * D65[0] + 3;
  const u = (4 * D65[0]) / divisor + here[0] - neutral[0] - greener * alongV;
  const v = (6 * D65[1]) / divisor + here[1] - neutral[1] + greener * alongU;
  return [(3 * u) / (2 * u - 8 * v + 4), (2 * v) / (2 * u - 8 * v + 4)];
}

/** The matrix on linear light that makes that light white. */
export function whiteBalanceMatrix(temperature: number, tint: number, space: WorkingSpace): mat3 {
  return product(fromXyz(space), adaptation(illuminant(temperature, tint), D65), toXyz(PRIMARIES[space]));
}
