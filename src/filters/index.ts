/**
 * The filters, and the readers of their LUT and curve files.
 *
 * @module framepipe/filters
 */

export * from './alpha/index.js';
export * from './background/index.js';
export * from './blend/index.js';
export * from './blur/index.js';
export * from './color/index.js';
export * from './convolution/index.js';
export * from './effect/index.js';
export * from './feature/index.js';
export * from './generator/index.js';
export * from './geometry/index.js';
export * from './key/index.js';
export * from './lookup/index.js';
export * from './morphology/index.js';
export * from './photo/index.js';
export * from './reduction/index.js';
export * from './stylize/index.js';
export * from './temporal/index.js';
