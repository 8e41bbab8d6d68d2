export { Display, type DisplayEvents, type DisplayOptions } from './display.js';
