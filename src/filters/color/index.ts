export { brightness } from './brightness.js';
export { contrast } from './contrast.js';
export { hue } from './hue.js';
export { saturation } from './saturation.js';
export { sepia } from './sepia.js';
export { vignette } from './vignette.js';
