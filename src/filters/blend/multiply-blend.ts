import { defineBlend } from './define-blend.js';
import { MULTIPLY } from './formulas.js';

/** Multiplies the two colours, which darkens. White changes nothing. */
export const multiplyBlend = defineBlend(MULTIPLY);
