import { defineBlend } from './define-blend.js';
import { DARKEN } from './formulas.js';

/** Keeps the darker value of each channel. */
export const darkenBlend = defineBlend(DARKEN);
