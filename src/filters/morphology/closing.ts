import { defineFilter } from '../../core/index.js';
import { ofRed, SPACED_RADIUS } from './extreme.js';

/** Dilates red and then erodes it, which fills dark holes. */
export const closing = defineFilter({
  name: 'closing',
  params: SPACED_RADIUS,
  build: (square, [image]) => ofRed(image, square, 'dilation', 'erosion'),
});
