import { defineFilter } from '../../core/filter/define-filter.js';

/** Gives the negative. */
export const colorInvert = defineFilter({ name: 'colorInvert', glsl: 'return 1.0 - image.rgb;' });
