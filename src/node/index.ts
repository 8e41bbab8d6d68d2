export { createHeadlessContext, type HeadlessContextOptions } from './headless-context.js';
