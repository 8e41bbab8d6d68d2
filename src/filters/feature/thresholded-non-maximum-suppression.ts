import { defineNeighbourhood } from '../convolution/neighbourhood.js';
import { IS_PEAK } from './peak.js';

/** White where red peaks at or above a threshold, and black elsewhere. */
export const thresholdedNonMaximumSuppression = defineNeighbourhood({
  name: 'thresholdedNonMaximumSuppression',
  params: {
    /** The least red that a peak needs. */
    threshold: { type: 'number', default: 0.9, range: [0, 1] },
  },
  ranks: true,
  // A level that equals the threshold must pass, however the GPU rounds it.
  only: 'here.r >= threshold - 1e-6',
  glsl: `return vec4${IS_PEAK};`,
});
