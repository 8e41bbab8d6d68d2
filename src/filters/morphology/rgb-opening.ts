import { defineFilter } from '../../core/filter/define-filter.js';
import { dilate, erode, RADIUS } from './extreme.js';

/** Erodes each channel and then dilates it, which removes bright specks. */
export const rgbOpening = defineFilter({
  name: 'rgbOpening',
  params: RADIUS,
  build: (square, [image]) => dilate(erode(image, square), square),
});
