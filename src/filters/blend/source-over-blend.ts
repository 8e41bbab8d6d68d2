import { defineFilter } from '../../core/index.js';
import { normalBlend } from './normal-blend.js';

/** Porter and Duff's source-over, which is what `normalBlend` does. */
export const sourceOverBlend = defineFilter({
  name: 'sourceOverBlend',
  inputCount: 2,
  build: (_, [base, top], { apply }) => apply(normalBlend, {}, base, top),
});
