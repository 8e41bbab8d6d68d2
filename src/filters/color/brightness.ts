import { defineFilter } from '../../core/index.js';

/** Adds a constant to each channel. */
export const brightness = defineFilter({
  name: 'brightness',
  params: {
    /** 0 changes nothing. */
    brightness: { type: 'number', default: 0, range: [-1, 1] },
  },
  glsl: 'return image.rgb + brightness;',
});
