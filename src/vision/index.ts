/**
 * Models that look at frames: a person's mask, faces, or any of your own.
 *
 * @module framepipe/vision
 */

export type { MediaPipeModel, MediaPipeOptions } from './mediapipe/mediapipe-model.js';
export type { RuntimeFiles } from './mediapipe/serve.js';
export type { ModelInput, VisionModel } from './model.js';
export {
  runModel,
  type ModelEvents,
  type ModelRunner,
  type ModelStats,
  type RunOptions,
} from './model-runner.js';
export { personModel, type MaskData } from './person-model.js';
