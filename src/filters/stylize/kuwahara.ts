import { defineFilter } from '../../core/index.js';
import { calmestSquare } from './calmest-square.js';

/**
 * Flattens detail into patches and keeps edges, like an oil painting.
 *
 * Its cost grows with the radius, not with its square. It needs half-float framebuffers.
 */
export const kuwahara = defineFilter({
  name: 'kuwahara',
  params: {
    /** How far a patch reaches. */
    radius: { type: 'integer', default: 3, range: [1, 8], limits: [0, 128], unit: 'pixels' },
  },
  build: ({ radius }, [image]) =>
    calmestSquare('kuwahara', image, radius, [
      [0, 0],
      [1, 0],
      [1, 1],
      [0, 1],
    ]),
});
