import { defineNeighbourhood } from '../convolution/neighbourhood.js';
import { BINARY_PATTERN } from './binary-pattern.js';

/** The code of `localBinaryPattern` for each of red, green and blue. */
export const colorLocalBinaryPattern = defineNeighbourhood({
  name: 'colorLocalBinaryPattern',
  ranks: true,
  glsl: `return ${BINARY_PATTERN};`,
});
