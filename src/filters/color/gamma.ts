import { defineFilter } from '../../core/filter/define-filter.js';
import { RAISE } from './tones.js';

/** Raises each channel to a power, so values above 1 darken. */
export const gamma = defineFilter({
  name: 'gamma',
  params: { gamma: { type: 'number', default: 1, range: [0, 3], limits: [0, 100] } },
  helpers: [RAISE],
  glsl: 'return raise(image.rgb, vec3(gamma));',
});
