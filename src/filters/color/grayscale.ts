import { defineFilter } from '../../core/index.js';
import { LUMINANCE } from '../luminance.js';

/** Puts the luminance in all three channels. */
export const grayscale = defineFilter({
  name: 'grayscale',
  helpers: [LUMINANCE],
  glsl: 'return vec3(luminance(image.rgb));',
});
