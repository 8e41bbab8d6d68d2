export { crop } from './crop.js';
