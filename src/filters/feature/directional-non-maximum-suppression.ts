import { defineNeighbourhood } from '../convolution/neighbourhood.js';
import { RAMP, rampOf } from '../ramp.js';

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
  helpers: [RAMP],
  uniforms: ({ lowerThreshold: lower, upperThreshold: upper }) => ({
    edges: rampOf(lower, Math.max(lower, upper)),
  }),
  only: 'here.r > edges.x',
  glsl: `vec2 across = round(here.gb * 2.0 - 1.0) * spacing;
    return vec4(smoothRamp(here.r, edges) * step(max(image(uv + across).r, image(uv - across).r), here.r));`,
});
