import { defineFilter } from '../../core/index.js';
import { ofEachChannel, RADIUS } from './extreme.js';

/** Dilates each channel and then erodes it, which fills dark holes. */
export const rgbClosing = defineFilter({
  name: 'rgbClosing',
  params: RADIUS,
  build: (square, [image]) => ofEachChannel(image, square, 'dilation', 'erosion'),
});
