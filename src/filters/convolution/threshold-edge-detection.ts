import { LUMINANCE } from '../luminance.js';
import { EDGE_STRENGTH, EDGE_THRESHOLD } from './gradient.js';
import { defineNeighbourhood } from './neighbourhood.js';

/**
 * White where the luminance of opposite neighbours differs by a threshold, and black elsewhere.
 *
 * It uses plain differences, not Sobel's.
 */
export const thresholdEdgeDetection = defineNeighbourhood({
  name: 'thresholdEdgeDetection',
  params: {
    /** The least gradient that is an edge. */
    threshold: EDGE_THRESHOLD,
    /** Multiplies the gradient. */
    edgeStrength: EDGE_STRENGTH,
  },
  helpers: [LUMINANCE],
  glsl: `vec2 slope = vec2(luminance(right.rgb - left.rgb), luminance(down.rgb - up.rgb));
    return vec4(edgeStrength * length(slope) >= threshold);`,
});
