/**
 * Models that look at frames: a person's mask, faces, or any of your own.
 *
 * @module framepipe/vision
 */

export type { MaskData } from './mask-data.js';
export * from './face/index.js';
export type { MediaPipeModel, MediaPipeOptions } from './mediapipe/mediapipe-model.js';
export type { RuntimeFiles } from './mediapipe/serve.js';
export type { ModelInput, VisionModel } from './model.js';
export { runModel, type ModelEvents, type ModelRunner, type RunOptions } from './model-runner.js';
export { pairedPersonMask, type PairedMask } from './paired-mask.js';
export { personMask, type PersonMask, type PersonMaskOptions } from './person-mask.js';
export { personModel } from './person-model.js';
