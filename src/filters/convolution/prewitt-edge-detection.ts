import { LUMINANCE } from '../luminance.js';
import { EDGE_STRENGTH, gradient } from './gradient.js';
import { defineNeighbourhood } from './neighbourhood.js';

/** Edges in white on black, by Prewitt's gradient of the luminance. */
export const prewittEdgeDetection = defineNeighbourhood({
  name: 'prewittEdgeDetection',
  params: {
    /** Multiplies the gradient. */
    edgeStrength: EDGE_STRENGTH,
  },
  helpers: [LUMINANCE],
  glsl: `return vec4(edgeStrength * length(${gradient(1)}));`,
});
