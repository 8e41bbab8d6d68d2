/**
 * Blurs
 *
 * Each keeps transparency, and none darkens a soft edge.
 */

export { bilateral } from './bilateral.js';
export { boxBlur } from './box-blur.js';
export { gaussianBlur } from './gaussian-blur.js';
export { gaussianBlurPosition } from './gaussian-blur-position.js';
export { gaussianSelectiveBlur } from './gaussian-selective-blur.js';
export { iosBlur } from './ios-blur.js';
export { motionBlur } from './motion-blur.js';
export { singleComponentGaussianBlur } from './single-component-gaussian-blur.js';
export { tiltShift } from './tilt-shift.js';
export { zoomBlur } from './zoom-blur.js';
