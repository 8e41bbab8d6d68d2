export { lowPass } from './low-pass.js';
