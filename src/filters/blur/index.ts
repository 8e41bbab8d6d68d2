export { gaussianBlur } from './gaussian-blur.js';
