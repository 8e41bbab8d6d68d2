import { defineCornerDetector } from './corner-detector.js';

/** Corners as white dots, by Noble's score. `measure` lists them. */
export const nobleCornerDetection = defineCornerDetector(
  'nobleCornerDetection',
  5,
  '(xx * yy - xy * xy) / max(xx + yy, 1e-6)',
);
