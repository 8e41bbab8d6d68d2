/**
 * Effects
 *
 * With `grow`, the output gains the same margin on opposite sides, so the image's centre stays the centre. Without
 * it, the image is taken to go on past its edge.
 */

export { bloom } from './bloom.js';
export { dither } from './dither.js';
export { dropShadow } from './drop-shadow.js';
export { glow } from './glow.js';
export { grain } from './grain.js';
export { outline } from './outline.js';
export { roundedCorners } from './rounded-corners.js';
export { skinSmoothing } from './skin-smoothing.js';
