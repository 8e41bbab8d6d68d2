import { defineCornerDetector } from './corner-detector.js';

/**
 * Corners as white dots, by Shi and Tomasi's score. `measure` gives each one's centre as [x, y] in 0…1, in scan
 * order.
 */
export const shiTomasiFeatureDetection = defineCornerDetector(
  'shiTomasiFeatureDetection',
  1.5,
  'xx + yy - length(vec2(xx - yy, 2.0 * xy))',
);
