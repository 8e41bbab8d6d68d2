import { defineFilter } from '../../core/index.js';
import { LUMINANCE } from '../luminance.js';

/** White where luminance reaches `threshold`, and black elsewhere. */
export const luminanceThreshold = defineFilter({
  name: 'luminanceThreshold',
  params: {
    /** The least luminance that becomes white. */
    threshold: { type: 'number', default: 0.5, range: [0, 1] },
  },
  helpers: [LUMINANCE],
  // A grey exactly at the threshold must not depend on rounding.
  uniforms: ({ threshold }) => ({ threshold: threshold - 1e-6 }),
  glsl: 'return vec3(step(threshold, luminance(image.rgb)));',
});
