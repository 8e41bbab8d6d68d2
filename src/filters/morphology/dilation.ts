import { defineFilter } from '../../core/index.js';
import { ofRed, SPACED_RADIUS } from './extreme.js';

/** The largest red in a square around each pixel, as grey. Bright shapes grow. */
export const dilation = defineFilter({
  name: 'dilation',
  params: SPACED_RADIUS,
  build: (square, [image]) => ofRed(image, square, 'dilation'),
});
