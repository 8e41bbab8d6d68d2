import type { Params } from '../../base/params.js';
import { scaleOf, type Recipe } from '../../core/index.js';
import { gradient } from '../convolution/gradient.js';
import { neighbourhood, SPACING } from '../convolution/neighbourhood.js';
import { LUMINANCE } from '../luminance.js';

export const CARTOON_PARAMS = {
  /** The least gradient that gets a line. */
  threshold: { type: 'number', default: 0.2, range: [0, 1] },
  /** How many steps each channel keeps. */
  quantizationLevels: { type: 'number', default: 10, range: [2, 20], limits: [1, 65536] },
  ...SPACING,
} as const;

/** Bands the colours and inks the edges of an image that has been blurred by `sigma` full-size pixels. */
export function cartoon(
  name: string,
  image: Recipe,
  params: Params<typeof CARTOON_PARAMS>,
  sigma = 0,
): Recipe {
  // A line is never under two pixels wide, so a reduced preview draws the export's finer lines paler.
  const spacing = Math.max(1, (params.texelWidth ?? 0) * image.fullSize[0]);
  const ink = Math.min(1, (spacing + 1.5 * sigma) * scaleOf(image));
  return neighbourhood(image, params, {
    name,
    alpha: 'kept',
    helpers: [LUMINANCE],
    uniforms: { threshold: params.threshold, levels: params.quantizationLevels, ink },
    glsl: `return floor(here.rgb * levels + 0.5) / levels * (1.0 - ink * step(threshold, length(${gradient(2)})));`,
  });
}
