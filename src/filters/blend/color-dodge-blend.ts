import { defineBlend } from './define-blend.js';
import { COLOR_DODGE } from './formulas.js';

/** Lightens the base by raising its contrast against black: base / (1 − top), up to white. */
export const colorDodgeBlend = defineBlend(COLOR_DODGE);
