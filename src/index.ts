/**
 * Contexts, sources, scenes, displays, writers, presets and `defineFilter`.
 *
 * @module framepipe
 */

export { capabilities, type Capabilities, type Capability, type Codec } from './capabilities.js';
export * from './core/index.js';
export * from './core/preset/index.js';
export * from './filters/scene/index.js';
export * from './sinks/index.js';
export * from './sources/index.js';
