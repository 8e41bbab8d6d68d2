export { crosshairGenerator } from './crosshair-generator.js';
export { histogramGenerator } from './histogram-generator.js';
export { lineGenerator } from './line-generator.js';
export { perlinNoise } from './perlin-noise.js';
export { solidColorGenerator } from './solid-color-generator.js';
export type { Line } from './line.js';
