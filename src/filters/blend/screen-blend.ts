import { defineBlend } from './define-blend.js';
import { SCREEN } from './formulas.js';

/** Multiplies the two colours' negatives, which lightens. Black changes nothing. */
export const screenBlend = defineBlend(SCREEN);
