import { defineBlend } from './define-blend.js';
import { COLOR } from './formulas.js';

/** The top's hue and saturation, with the base's luminosity. */
export const colorBlend = defineBlend(COLOR);
