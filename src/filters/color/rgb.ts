import { defineFilter } from '../../core/index.js';

/** Scales each channel by its own factor. */
export const rgb = defineFilter({
  name: 'rgb',
  params: {
    /** Multiplies red. */
    red: { type: 'number', default: 1, range: [0, 2] },
    /** Multiplies green. */
    green: { type: 'number', default: 1, range: [0, 2] },
    /** Multiplies blue. */
    blue: { type: 'number', default: 1, range: [0, 2] },
  },
  uniforms: ({ red, green, blue }) => ({ gain: [red, green, blue] }),
  glsl: 'return image.rgb * gain;',
});
