export { boxBlur } from './box-blur.js';
export { gaussianBlur } from './gaussian-blur.js';
