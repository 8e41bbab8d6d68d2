/**
 * Backgrounds
 *
 * These take a picture as input 0, and as input 1 a grey mask of any size that is white on the person. They draw
 * nothing until they have both. `personMask` in `framepipe/vision` makes such a mask, and so can any other model.
 */

export { backgroundBlur } from './background-blur.js';
export { refineMask } from './refine-mask.js';
export { replaceBackground } from './replace-background.js';
