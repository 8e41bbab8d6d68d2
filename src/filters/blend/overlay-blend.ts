import { defineBlend } from './define-blend.js';
import { OVERLAY } from './formulas.js';

/** Multiplies where the base is dark, and screens where it is light. */
export const overlayBlend = defineBlend(OVERLAY);
