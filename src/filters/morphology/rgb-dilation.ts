import { defineFilter } from '../../core/index.js';
import { ofEachChannel, SPACED_RADIUS } from './extreme.js';

/** The largest value of each channel, alpha included, in a square around each pixel. */
export const rgbDilation = defineFilter({
  name: 'rgbDilation',
  params: SPACED_RADIUS,
  build: (square, [image]) => ofEachChannel(image, square, 'dilation'),
});
