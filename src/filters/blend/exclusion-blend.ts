import { defineBlend } from './define-blend.js';
import { EXCLUSION } from './formulas.js';

/** A difference of lower contrast: base + top − 2 × base × top. Mid-grey on top gives mid-grey. */
export const exclusionBlend = defineBlend(EXCLUSION);
