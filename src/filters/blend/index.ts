export { normalBlend } from './normal-blend.js';
