export { Display, type DisplayOptions } from './display.js';
