import { defineBlend } from './define-blend.js';
import { COLOR_BURN } from './formulas.js';

/** Darkens the base by raising its contrast against white: 1 − (1 − base) / top, down to black. */
export const colorBurnBlend = defineBlend(COLOR_BURN);
