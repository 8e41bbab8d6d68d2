import { LUMINANCE_WEIGHTS } from '../luminance.js';
import type { Rgb } from './grade.js';

/** A colourist's controls, in the order in which they act. */
export interface Look {
  /** Factors on each channel, strongest in the mid-tones, so that black and white stay put. */
  readonly balance: Rgb;
  readonly saturation: number;
  /** The share of an S-curve. Below 0 it flattens. */
  readonly contrast: number;
  /** Added to the darker and to the lighter tones. */
  readonly shadows: Rgb;
  readonly highlights: Rgb;
  /** The levels of black and white. */
  readonly output: readonly [black: number, white: number];
}

export const LOOKS = {
  /** Low, warm sunlight. */
  golden: {
    balance: [1.17, 1.04, 0.86],
    saturation: 1,
    contrast: 0.2,
    shadows: [0.01, -0.01, 0],
    highlights: [0.03, 0.015, -0.03],
    output: [0.01, 1],
  },
  /** Teal shadows under warm highlights. */
  cinema: {
    balance: [1, 1, 0.96],
    saturation: 0.95,
    contrast: 0.4,
    shadows: [-0.06, 0.015, 0.05],
    highlights: [0.06, 0.005, -0.06],
    output: [0.02, 0.98],
  },
  /** An old matte print. */
  faded: {
    balance: [1.06, 1, 0.92],
    saturation: 0.7,
    contrast: 0.1,
    shadows: [0, 0.01, 0.025],
    highlights: [0.02, 0.01, -0.015],
    output: [0.13, 0.93],
  },
  /** Cool, pale and bright. */
  frost: {
    balance: [0.98, 1.16, 1.42],
    saturation: 0.78,
    contrast: 0.15,
    shadows: [-0.01, 0, 0.025],
    highlights: [0, 0.005, 0.01],
    output: [0.02, 1],
  },
  /** Bleach bypass: hard, with little colour. */
  bleach: {
    balance: [1.04, 1.06, 1.04],
    saturation: 0.42,
    contrast: 0.85,
    shadows: [-0.01, 0, 0.005],
    highlights: [0.005, 0.005, 0],
    output: [0, 1],
  },
  /** Black and white through an orange filter, which lightens skin and darkens sky. */
  noir: {
    balance: [1.5, 0.9, 0.45],
    saturation: 0,
    contrast: 0.7,
    shadows: [0, 0, 0],
    highlights: [0, 0, 0],
    output: [0.015, 0.99],
  },
} as const satisfies Record<string, Look>;

/** What a look makes of one colour. */
export function applyLook(
  color: Rgb,
  { balance, saturation, contrast, shadows, highlights, output }: Look,
): number[] {
  const clamp = (level: number): number => Math.min(Math.max(level, 0), 1);
  const balanced = color.map(
    (level, channel) => (level * balance[channel]!) / (1 + level * (balance[channel]! - 1)),
  );
  const grey = LUMINANCE_WEIGHTS.reduce((sum, weight, channel) => sum + weight * balanced[channel]!, 0);
  // Each peaks at 1, a third of the way from its own end, and is 0 at both.
  const [dark, light] = [6.75 * grey * (1 - grey) ** 2, 6.75 * grey ** 2 * (1 - grey)];
  return balanced.map((level, channel) => {
    const saturated = clamp(grey + (level - grey) * saturation);
    const curved = saturated + contrast * saturated * (1 - saturated) * (2 * saturated - 1);
    const toned = clamp(curved + dark * shadows[channel]! + light * highlights[channel]!);
    return output[0] + toned * (output[1] - output[0]);
  });
}
