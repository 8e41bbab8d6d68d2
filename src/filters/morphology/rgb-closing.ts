import { defineFilter } from '../../core/filter/define-filter.js';
import { dilate, erode, RADIUS } from './extreme.js';

/** Dilates each channel and then erodes it, which fills dark holes. */
export const rgbClosing = defineFilter({
  name: 'rgbClosing',
  params: RADIUS,
  build: (square, [image]) => erode(dilate(image, square), square),
});
