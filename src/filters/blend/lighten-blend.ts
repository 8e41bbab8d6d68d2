import { defineBlend } from './define-blend.js';
import { LIGHTEN } from './formulas.js';

/** Keeps the lighter value of each channel. */
export const lightenBlend = defineBlend(LIGHTEN);
