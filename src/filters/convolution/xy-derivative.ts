import { LUMINANCE } from '../luminance.js';
import { EDGE_STRENGTH, gradient } from './gradient.js';
import { defineNeighbourhood } from './neighbourhood.js';

/** The products x², y² and (xy + 1)/2 of Prewitt's gradient, from which corners are scored. */
export const xyDerivative = defineNeighbourhood({
  name: 'xyDerivative',
  params: {
    /** Multiplies the gradient. */
    edgeStrength: EDGE_STRENGTH,
  },
  helpers: [LUMINANCE],
  glsl: `vec2 slope = edgeStrength * ${gradient(1)};
    return clamp(vec4(slope * slope, (slope.x * slope.y + 1.0) / 2.0, 1.0), 0.0, 1.0);`,
});
