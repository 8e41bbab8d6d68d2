/**
 * Statistics
 *
 * These sum up a whole frame. `measure` gives their numbers.
 */

export { averageColor } from './average-color.js';
export { averageLuminanceThreshold } from './average-luminance-threshold.js';
export { histogramEqualization } from './histogram-equalization.js';
export { histogram, type Histogram } from './histogram.js';
export { luminosity } from './luminosity.js';
