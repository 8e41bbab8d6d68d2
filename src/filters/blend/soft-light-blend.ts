import { defineBlend } from './define-blend.js';
import { SOFT_LIGHT } from './formulas.js';

/** Darkens gently where the top is dark, and lightens where it is light, by the W3C's curve. */
export const softLightBlend = defineBlend(SOFT_LIGHT);
