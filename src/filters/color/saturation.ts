import { defineFilter } from '../../core/index.js';
import { LUMINANCE } from '../luminance.js';

/** Moves each colour away from its grey, or towards it. */
export const saturation = defineFilter({
  name: 'saturation',
  params: {
    /** 0 is grey, and 1 changes nothing. */
    saturation: { type: 'number', default: 1, range: [0, 2] },
  },
  helpers: [LUMINANCE],
  uniforms: ({ saturation }) => ({ saturation, grey: 1 - saturation }),
  glsl: 'return image.rgb * saturation + luminance(image.rgb) * grey;',
});
