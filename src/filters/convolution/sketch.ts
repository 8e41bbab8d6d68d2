import { LUMINANCE } from '../luminance.js';
import { EDGE_STRENGTH, gradient } from './gradient.js';
import { defineNeighbourhood } from './neighbourhood.js';

/** Sobel's edges in black on white, like a pencil drawing. */
export const sketch = defineNeighbourhood({
  name: 'sketch',
  params: {
    /** Multiplies the gradient. */
    edgeStrength: EDGE_STRENGTH,
  },
  helpers: [LUMINANCE],
  glsl: `return vec4(1.0 - edgeStrength * length(${gradient(2)}));`,
});
