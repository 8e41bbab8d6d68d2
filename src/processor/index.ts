export type { BuildGraph, ChooseEffect, ProcessorStats } from './effect-graph.js';
export type { ModelStats } from './model-user.js';
export type { InputFrame } from './page-engine.js';
export { serveTrackProcessor } from './serve.js';
export {
  createTrackProcessor,
  type ProcessorSupport,
  type TrackProcessor,
  type TrackProcessorEvents,
  type TrackProcessorOptions,
} from './track-processor.js';
