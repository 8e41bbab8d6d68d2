/**
 * Colour
 *
 * These see straight colour and keep alpha, except for `opacity` and `colorMatrix`. A transparent pixel stays
 * transparent. They fuse with each other and with their neighbours, so a chain of them is one draw.
 *
 * In a `float16` context colour may pass 0 and 1 between filters, but `levels`, curves and LUTs clamp their input.
 */

export { brightness } from './brightness.js';
export { colorInvert } from './color-invert.js';
export { colorMatrix } from './color-matrix.js';
export { contrast } from './contrast.js';
export { exposure } from './exposure.js';
export { falseColor } from './false-color.js';
export { gamma } from './gamma.js';
export { grayscale } from './grayscale.js';
export { haze } from './haze.js';
export { highlightShadowTint } from './highlight-shadow-tint.js';
export { highlightShadow } from './highlight-shadow.js';
export { hsb } from './hsb.js';
export { hue } from './hue.js';
export { levels } from './levels.js';
export { luminanceRange } from './luminance-range.js';
export { luminanceThreshold } from './luminance-threshold.js';
export { monochrome } from './monochrome.js';
export { opacity } from './opacity.js';
export { posterize } from './posterize.js';
export { rgb } from './rgb.js';
export { saturation } from './saturation.js';
export { sepia } from './sepia.js';
export { skinTone } from './skin-tone.js';
export { solarize } from './solarize.js';
export { vibrance } from './vibrance.js';
export { vignette } from './vignette.js';
export { whiteBalance } from './white-balance.js';
