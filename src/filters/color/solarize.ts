import { defineFilter } from '../../core/index.js';
import { LUMINANCE } from '../luminance.js';

/** Inverts the pixels whose luminance is above `threshold`. */
export const solarize = defineFilter({
  name: 'solarize',
  params: {
    /** The greatest luminance that is left alone. */
    threshold: { type: 'number', default: 0.5, range: [0, 1] },
  },
  helpers: [LUMINANCE],
  // A grey exactly at the threshold must not depend on rounding.
  uniforms: ({ threshold }) => ({ threshold: threshold + 1e-6 }),
  glsl: 'return mix(image.rgb, 1.0 - image.rgb, bvec3(luminance(image.rgb) > threshold));',
});
