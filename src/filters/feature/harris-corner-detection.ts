import { defineCornerDetector } from './corner-detector.js';

/** Corners as white dots, by Harris's score. `measure` gives each one's centre as [x, y] in 0…1, in scan order. */
export const harrisCornerDetection = defineCornerDetector(
  'harrisCornerDetection',
  5,
  'xx * yy - xy * xy - 0.04 * (xx + yy) * (xx + yy)',
);
