import { defineBlend } from './define-blend.js';
import { COLOR_DODGE } from './formulas.js';

/** Lightens the base by raising its contrast against black. */
export const colorDodgeBlend = defineBlend(COLOR_DODGE);
