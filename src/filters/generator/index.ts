export { solidColorGenerator } from './solid-color-generator.js';
