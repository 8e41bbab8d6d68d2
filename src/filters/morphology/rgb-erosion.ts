import { defineFilter } from '../../core/index.js';
import { ofEachChannel, SPACED_RADIUS } from './extreme.js';

/** The smallest value of each channel, alpha included, in a square around each pixel. */
export const rgbErosion = defineFilter({
  name: 'rgbErosion',
  params: SPACED_RADIUS,
  build: (square, [image]) => ofEachChannel(image, square, 'erosion'),
});
