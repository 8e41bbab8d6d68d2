import { defineBlend } from './define-blend.js';
import { ADD } from './formulas.js';

/** Adds the two colours, up to white. */
export const addBlend = defineBlend(ADD);
