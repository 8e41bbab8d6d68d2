import { gradient } from '../convolution/gradient.js';
import { defineNeighbourhood } from '../convolution/neighbourhood.js';

/** GLSL that declares the `size` of Sobel's gradient of red, and its `direction` as a step to a neighbour. */
/* @__NO_SIDE_EFFECTS__ */
export function sobelOfRed(): string {
  return `vec2 slope = ${gradient(2, (color) => `(${color}).r`)};
    float size = length(slope);
    vec2 direction = sign(slope) * step(max(0.382684 * size, 1e-5), abs(slope));`;
}

/** Sobel's gradient of red: its length in red, and the nearest of eight directions in green and blue. */
export const directionalSobelEdgeDetection = defineNeighbourhood({
  name: 'directionalSobelEdgeDetection',
  glsl: `${sobelOfRed()}
    return vec4(size, direction * 0.5 + 0.5, 1.0);`,
});
