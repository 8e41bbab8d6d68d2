import { defineFilter } from '../../core/index.js';
import { rampOf } from '../ramp.js';
import { gaussianBlur } from './gaussian-blur.js';
import { partialBlur } from './partial-blur.js';
import { SIGMA } from './sigma.js';

/** Blurs everything but a horizontal band, so that a scene looks like a model. */
export const tiltShift = defineFilter({
  name: 'tiltShift',
  params: {
    /** The blur's σ. */
    blurRadiusInPixels: { ...SIGMA, default: 7 },
    /** Where the sharp band starts, in 0…1 from the top. */
    topFocusLevel: { type: 'number', default: 0.4, range: [0, 1] },
    /** Where it ends. */
    bottomFocusLevel: { type: 'number', default: 0.6, range: [0, 1] },
    /** How far beyond each side the blur takes to come in. */
    focusFallOffRate: { type: 'number', default: 0.2, range: [0, 1] },
  },
  build: ({ blurRadiusInPixels, topFocusLevel, bottomFocusLevel, focusFallOffRate }, [image], { apply }) =>
    partialBlur(
      'tiltShift',
      image,
      apply(gaussianBlur, { blurRadiusInPixels }, image),
      {
        above: rampOf(topFocusLevel - focusFallOffRate, topFocusLevel),
        below: rampOf(bottomFocusLevel, bottomFocusLevel + focusFallOffRate),
      },
      '1.0 - smoothRamp(uv.y, above) + smoothRamp(uv.y, below)',
    ),
});
