export type { BlendMode } from '../filters/blend/modes.js';
export type { BlendComponent, BlendFactor, BlendOperation, RawBlend } from './blending.js';
export type { SceneCamera } from './camera.js';
export type { SceneLayer } from './layer.js';
export type { LayerOptions, LayerParams } from './layer-params.js';
export { Mesh, type MeshData } from './mesh.js';
export { Scene, type SceneOptions } from './scene.js';
export { Transition, type TransitionOptions } from './transition.js';
export type { SwitchOptions } from './transition-effects.js';
