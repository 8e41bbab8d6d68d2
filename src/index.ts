/**
 * Contexts, sources, scenes, displays, writers, presets and `defineFilter`.
 *
 * @module framepipe
 */

export * from './core/index.js';
export * from './core/preset/index.js';
export * from './filters/scene/index.js';
export * from './sinks/index.js';
export * from './sources/index.js';
