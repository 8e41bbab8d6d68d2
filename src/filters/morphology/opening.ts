import { defineFilter } from '../../core/index.js';
import { ofRed, SPACED_RADIUS } from './extreme.js';

/** Erodes red and then dilates it, which removes bright specks. */
export const opening = defineFilter({
  name: 'opening',
  params: SPACED_RADIUS,
  build: (square, [image]) => ofRed(image, square, 'erosion', 'dilation'),
});
