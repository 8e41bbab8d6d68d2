import { defineFilter } from '../../core/index.js';
import { LUMINANCE } from '../luminance.js';

/** Pulls luminance towards mid-grey, and leaves chroma alone. */
export const luminanceRange = defineFilter({
  name: 'luminanceRange',
  params: {
    /** 0 changes nothing, and at 1 all is equally light. */
    rangeReductionFactor: { type: 'number', default: 0.6, range: [0, 1] },
  },
  helpers: [LUMINANCE],
  glsl: 'return image.rgb + (0.5 - luminance(image.rgb)) * rangeReductionFactor;',
});
