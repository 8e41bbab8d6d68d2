export { chromaKeyBlend } from './chroma-key-blend.js';
export { chromaKey } from './chroma-key.js';
export { cutout } from './cutout.js';
export { greenScreen } from './green-screen.js';
export { lumaKey } from './luma-key.js';
export { mask } from './mask.js';
export { pickKeyColor, type PickOptions } from './pick-key-color.js';
