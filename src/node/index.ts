/**
 * A context that needs no browser.
 *
 * @module framepipe/node
 */

export { createHeadlessContext, type HeadlessContextOptions } from './headless-context.js';
