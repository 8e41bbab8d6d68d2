import { LUMINANCE } from '../luminance.js';
import { EDGE_STRENGTH, gradient } from './gradient.js';
import { defineNeighbourhood } from './neighbourhood.js';

/** Edges in white on black, by Sobel's gradient of the luminance. */
export const sobelEdgeDetection = defineNeighbourhood({
  name: 'sobelEdgeDetection',
  params: {
    /** Multiplies the gradient. */
    edgeStrength: EDGE_STRENGTH,
  },
  helpers: [LUMINANCE],
  glsl: `return vec4(edgeStrength * length(${gradient(2)}));`,
});
