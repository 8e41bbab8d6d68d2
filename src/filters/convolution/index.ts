export { sharpen } from './sharpen.js';
