export { alphaMask } from './alpha-mask.js';
