/**
 * Transparent video
 *
 * A transparent video carries colour in one part of each frame and alpha in another. The `framepipe/player` entry
 * builds on this filter.
 */

export { alphaMask } from './alpha-mask.js';
