import { defineNeighbourhood } from '../convolution/neighbourhood.js';
import { BINARY_PATTERN } from './binary-pattern.js';

/** A texture code for each pixel, as grey: one bit for each neighbour that has at least its red. */
export const localBinaryPattern = defineNeighbourhood({
  name: 'localBinaryPattern',
  ranks: true,
  glsl: `return ${BINARY_PATTERN}.rrrr;`,
});
