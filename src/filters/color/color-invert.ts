import { defineFilter } from '../../core/index.js';

/** Gives the negative. */
export const colorInvert = defineFilter({ name: 'colorInvert', glsl: 'return 1.0 - image.rgb;' });
