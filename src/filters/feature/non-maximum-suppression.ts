import { defineNeighbourhood } from '../convolution/neighbourhood.js';
import { IS_PEAK } from './peak.js';

/** Keeps the pixels where red peaks, and makes the rest black. */
export const nonMaximumSuppression = defineNeighbourhood({
  name: 'nonMaximumSuppression',
  ranks: true,
  glsl: `return here * float${IS_PEAK};`,
});
