import { defineBlend } from './define-blend.js';
import { LINEAR_BURN } from './formulas.js';

/** Adds the two colours and takes white away. */
export const linearBurnBlend = defineBlend(LINEAR_BURN);
