/**
 * Photography
 *
 * A photographer's tools: adjustments in linear light, straightening, and masks that confine any filter to a part of
 * the picture.
 */

export { develop } from './develop.js';
export { linearGradient } from './linear-gradient.js';
export { radialGradient } from './radial-gradient.js';
export { straighten } from './straighten.js';
export { throughMask } from './through-mask.js';
