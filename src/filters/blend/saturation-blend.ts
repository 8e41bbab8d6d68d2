import { defineBlend } from './define-blend.js';
import { SATURATION } from './formulas.js';

/** The top's saturation, with the base's hue and luminosity. */
export const saturationBlend = defineBlend(SATURATION);
