/**
 * Keys and masks
 *
 * With `choke` and `feather` unset, a key fuses with its neighbours. Setting either adds passes, even at 0, so
 * start a slider at 0 and moving it compiles nothing.
 */

export { chromaKeyBlend } from './chroma-key-blend.js';
export { chromaKey } from './chroma-key.js';
export { cutout } from './cutout.js';
export { greenScreen } from './green-screen.js';
export { lumaKey } from './luma-key.js';
export { mask } from './mask.js';
export { pickKeyColor, type PickOptions } from './pick-key-color.js';
