import { defineBlend } from './define-blend.js';
import { HARD_LIGHT } from './formulas.js';

/** Multiplies where the top is dark, and screens where it is light. */
export const hardLightBlend = defineBlend(HARD_LIGHT);
