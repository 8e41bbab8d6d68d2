import { defineFilter } from '../../core/filter/define-filter.js';

/** Scales each channel by its own factor. */
export const rgb = defineFilter({
  name: 'rgb',
  params: {
    red: { type: 'number', default: 1, range: [0, 2] },
    green: { type: 'number', default: 1, range: [0, 2] },
    blue: { type: 'number', default: 1, range: [0, 2] },
  },
  uniforms: ({ red, green, blue }) => ({ gain: [red, green, blue] }),
  glsl: 'return image.rgb * gain;',
});
