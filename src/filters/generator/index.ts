/**
 * Generators
 *
 * A generator's size is its `outputSize`, or 256×256. One with no input takes `{ context }`.
 */

export { crosshairGenerator } from './crosshair-generator.js';
export { histogramGenerator } from './histogram-generator.js';
export { lineGenerator } from './line-generator.js';
export { perlinNoise } from './perlin-noise.js';
export { solidColorGenerator } from './solid-color-generator.js';
export type { Line } from './line.js';
