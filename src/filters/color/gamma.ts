import { defineFilter } from '../../core/index.js';

/** Raises each channel to a power, so values above 1 darken. */
export const gamma = defineFilter({
  name: 'gamma',
  params: {
    /** 1 changes nothing. */
    gamma: { type: 'number', default: 1, range: [0, 3], limits: [0, 100] },
  },
  // Unlike a plain pow, this keeps black black, and mirrors the negative values that float16 allows.
  uniforms: ({ gamma }) => ({ exponent: gamma - 1 }),
  glsl: 'return image.rgb * pow(abs(image.rgb) + 1e-20, vec3(exponent));',
});
