import { defineBlend } from './define-blend.js';
import { DIVIDE } from './formulas.js';

/** Divides the base by the top colour, up to white. A black base stays black. */
export const divideBlend = defineBlend(DIVIDE);
