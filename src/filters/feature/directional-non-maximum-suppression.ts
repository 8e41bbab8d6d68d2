import { defineNeighbourhood } from '../convolution/neighbourhood.js';

/** Thins the output of `directionalSobelEdgeDetection` to its ridges. */
export const directionalNonMaximumSuppression = defineNeighbourhood({
  name: 'directionalNonMaximumSuppression',
  params: {
    /** A ridge under this is black. */
    lowerThreshold: { type: 'number', default: 0.1, range: [0, 1] },
    /** A ridge over this is white. */
    upperThreshold: { type: 'number', default: 0.5, range: [0, 1] },
  },
  ranks: true,
  uniforms: ({ lowerThreshold: lower, upperThreshold: upper }) => ({
    lower,
    slope: 1 / Math.max(upper - lower, 1e-6),
  }),
  only: 'here.r > lower',
  glsl: `vec2 across = round(here.gb * 2.0 - 1.0) * spacing;
    float t = clamp((here.r - lower) * slope, 0.0, 1.0);
    return vec4(t * t * (3.0 - 2.0 * t) * step(max(image(uv + across).r, image(uv - across).r), here.r));`,
});
