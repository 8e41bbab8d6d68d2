import { defineCornerDetector } from './corner-detector.js';

/** Corners as white dots, by Noble's score. `measure` gives each one's centre as [x, y] in 0…1, in scan order. */
export const nobleCornerDetection = defineCornerDetector(
  'nobleCornerDetection',
  5,
  '(xx * yy - xy * xy) / max(xx + yy, 1e-6)',
);
