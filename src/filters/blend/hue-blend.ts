import { defineBlend } from './define-blend.js';
import { HUE } from './formulas.js';

/** The top's hue, with the base's saturation and luminosity. */
export const hueBlend = defineBlend(HUE);
