import { defineFilter, draw } from '../../core/index.js';
import { LUMINANCE } from '../luminance.js';
import { exactly } from './blocks.js';
import { meanLuminance } from './mean.js';

/** White where the luminance reaches a multiple of the same frame's mean, and black elsewhere. */
export const averageLuminanceThreshold = defineFilter({
  name: 'averageLuminanceThreshold',
  params: {
    /** That multiple. */
    thresholdMultiplier: { type: 'number', default: 1, range: [0, 2] },
  },
  build: ({ thresholdMultiplier }, [image]) =>
    draw({
      name: 'averageLuminanceThreshold',
      inputs: { image, mean: exactly(meanLuminance(image)) },
      helpers: [LUMINANCE],
      uniforms: { thresholdMultiplier },
      // A flat frame equals its own mean, and must not flicker with the rounding of the sum.
      glsl: 'return vec3(luminance(image.rgb) >= mean.r * thresholdMultiplier - 1e-5);',
    }),
});
