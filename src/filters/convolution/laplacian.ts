import { convolved, VISIBLE } from './kernel.js';
import { defineNeighbourhood } from './neighbourhood.js';

/** The second derivative of each channel, around mid grey. */
export const laplacian = defineNeighbourhood({
  name: 'laplacian',
  alpha: 'kept',
  helpers: [VISIBLE],
  glsl: `return 0.5 + ${convolved([0.5, 1, 0.5, 1, -6, 1, 0.5, 1, 0.5])};`,
});
