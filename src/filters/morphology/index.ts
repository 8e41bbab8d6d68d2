/**
 * Morphology
 *
 * These grow and shrink shapes by a square. Tripling the radius adds one pass on each axis.
 */

export { closing } from './closing.js';
export { dilation } from './dilation.js';
export { erosion } from './erosion.js';
export { opening } from './opening.js';
export { rgbClosing } from './rgb-closing.js';
export { rgbDilation } from './rgb-dilation.js';
export { rgbErosion } from './rgb-erosion.js';
export { rgbOpening } from './rgb-opening.js';
