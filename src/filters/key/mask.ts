import { defineFilter } from '../../core/index.js';

/**
 * Keeps input 0 where input 1 is white and opaque, and hides it where that is black or transparent.
 *
 * It multiplies input 0 by the alpha of input 1 and by the mean of its colour.
 */
export const mask = defineFilter({
  name: 'mask',
  inputs: { image: {}, mask: {} },
  alpha: 'premultiplied',
  glsl: 'return image * clamp(dot(mask.rgb, vec3(1.0 / 3.0)), 0.0, 1.0);',
});
