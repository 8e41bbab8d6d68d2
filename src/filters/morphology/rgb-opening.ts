import { defineFilter } from '../../core/index.js';
import { ofEachChannel, RADIUS } from './extreme.js';

/** Erodes each channel and then dilates it, which removes bright specks. */
export const rgbOpening = defineFilter({
  name: 'rgbOpening',
  params: RADIUS,
  build: (square, [image]) => ofEachChannel(image, square, 'erosion', 'dilation'),
});
