import { defineCornerDetector } from './corner-detector.js';

/** Corners as white dots, by Harris's score. `measure` lists them. */
export const harrisCornerDetection = defineCornerDetector(
  'harrisCornerDetection',
  5,
  'xx * yy - xy * xy - 0.04 * (xx + yy) * (xx + yy)',
);
