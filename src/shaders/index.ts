/**
 * Filters from other people's shaders, as they were written: GL Transitions, Shadertoy and ISF.
 *
 * @module framepipe/shaders
 */

export { fromGlTransition, type GlTransition } from './gl-transition.js';
export { fromIsf, type IsfOptions } from './isf/isf.js';
export { fromShadertoy } from './shadertoy/shadertoy.js';
export type { ShadertoyBuffer, ShadertoyChannel, ShadertoyOptions, ShadertoyPass } from './shadertoy/tabs.js';
