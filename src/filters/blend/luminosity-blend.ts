import { defineBlend } from './define-blend.js';
import { LUMINOSITY } from './formulas.js';

/** The top's luminosity, with the base's hue and saturation. */
export const luminosityBlend = defineBlend(LUMINOSITY);
