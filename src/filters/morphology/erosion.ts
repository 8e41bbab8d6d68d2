import { defineFilter } from '../../core/index.js';
import { ofRed, SPACED_RADIUS } from './extreme.js';

/** The smallest red in a square around each pixel, as grey. Bright shapes shrink. */
export const erosion = defineFilter({
  name: 'erosion',
  params: SPACED_RADIUS,
  build: (square, [image]) => ofRed(image, square, 'erosion'),
});
