import { LUMINANCE } from '../luminance.js';
import { EDGE_STRENGTH, EDGE_THRESHOLD, gradient } from './gradient.js';
import { defineNeighbourhood } from './neighbourhood.js';

/** Black where Sobel's gradient reaches a threshold, and white elsewhere. */
export const thresholdSketch = defineNeighbourhood({
  name: 'thresholdSketch',
  params: {
    /** The least gradient that is an edge. */
    threshold: EDGE_THRESHOLD,
    /** Multiplies the gradient. */
    edgeStrength: EDGE_STRENGTH,
  },
  helpers: [LUMINANCE],
  glsl: `return vec4(edgeStrength * length(${gradient(2)}) < threshold);`,
});
