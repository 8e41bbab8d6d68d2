import { defineBlend } from './define-blend.js';
import { SUBTRACT } from './formulas.js';

/** Takes the top colour from the base, down to black. */
export const subtractBlend = defineBlend(SUBTRACT);
