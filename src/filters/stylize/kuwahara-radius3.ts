import { defineFilter } from '../../core/index.js';
import { calmestSquare } from './calmest-square.js';

/** `kuwahara` at a radius of 3, breaking ties anticlockwise. */
export const kuwaharaRadius3 = defineFilter({
  name: 'kuwaharaRadius3',
  build: (_, [image]) =>
    calmestSquare('kuwaharaRadius3', image, 3, [
      [0, 0],
      [0, 1],
      [1, 1],
      [1, 0],
    ]),
});
