/**
 * Blends
 *
 * Input 0 is the base, and gives the size. Input 1, the top, is stretched over it. To place things, use a `Scene`.
 *
 * The modes follow the W3C's Compositing and Blending, as CSS does. A formula holds where both layers cover, and
 * each layer shows unchanged where the other is transparent. Colour above alpha, a glow, goes through the formula
 * in the plain arithmetic modes. It is added as light in add, divide, colour dodge, colour burn, soft light and
 * the four that mix hue, saturation and luminosity.
 */

export { addBlend } from './add-blend.js';
export { alphaBlend } from './alpha-blend.js';
export { colorBlend } from './color-blend.js';
export { colorBurnBlend } from './color-burn-blend.js';
export { colorDodgeBlend } from './color-dodge-blend.js';
export { darkenBlend } from './darken-blend.js';
export { differenceBlend } from './difference-blend.js';
export { dissolveBlend } from './dissolve-blend.js';
export { divideBlend } from './divide-blend.js';
export { exclusionBlend } from './exclusion-blend.js';
export { hardLightBlend } from './hard-light-blend.js';
export { hueBlend } from './hue-blend.js';
export { lightenBlend } from './lighten-blend.js';
export { linearBurnBlend } from './linear-burn-blend.js';
export { luminosityBlend } from './luminosity-blend.js';
export { multiplyBlend } from './multiply-blend.js';
export { normalBlend } from './normal-blend.js';
export { overlayBlend } from './overlay-blend.js';
export { poissonBlend } from './poisson-blend.js';
export { saturationBlend } from './saturation-blend.js';
export { screenBlend } from './screen-blend.js';
export { softLightBlend } from './soft-light-blend.js';
export { sourceOverBlend } from './source-over-blend.js';
export { subtractBlend } from './subtract-blend.js';
