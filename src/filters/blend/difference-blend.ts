import { defineBlend } from './define-blend.js';
import { DIFFERENCE } from './formulas.js';

/** The distance between the two values of each channel. */
export const differenceBlend = defineBlend(DIFFERENCE);
