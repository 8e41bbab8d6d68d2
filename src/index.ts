/**
 * Contexts, sources, scenes, displays, writers, presets and `defineFilter`.
 *
 * @module framepipe
 */

export { capabilities, type Capabilities, type Capability, type Codec } from './capabilities.js';
export type { Abortable } from './base/abort.js';
export type { AnyCanvas } from './base/canvas.js';
export type { Listener } from './base/emitter.js';
export { FramepipeError, type ErrorCode, type ShaderFault } from './base/errors.js';
export type { Color, Fit, Point, Rect, Size } from './base/geometry.js';
export type { Pixels, PixelsLike } from './media/pictures.js';
export type { Audible, SoundSource } from './media/sound/sound-source.js';
export { inspectFramebuffers, inspectNode, timeFrame } from './inspect/reports.js';
export type { FramebufferReport, FrameTiming, NodeReport } from './inspect/reports.js';
export type {
  ChoiceSpec,
  CustomSpec,
  Matrix,
  NumberSpec,
  Params,
  ParamSpec,
  ParamSpecs,
  Spec,
  ValueOf,
} from './base/params.js';
export {
  createContext,
  defineFilter,
  draw,
  scaleOf,
  sharedContext,
  table,
  type AlphaMode,
  type Blend,
  type BlendState,
  type BorrowedFramebuffer,
  type BuildTools,
  type CacheStats,
  type Content,
  type Context,
  type ContextEvents,
  type ContextOptions,
  type ContextStats,
  type Counters,
  type CutReason,
  type Derived,
  type DrawOptions,
  type Edge,
  type Explanation,
  type Filter,
  type FilterDefinition,
  type FilterFactory,
  type FilterOptions,
  type FilterParams,
  type Geometry,
  type GlName,
  type GraphNode,
  type GroupDefinition,
  type Images,
  type InputDefinition,
  type PassExplanation,
  type Primitive,
  type Reach,
  type ReadOptions,
  type Receiver,
  type Recipe,
  type RenderFormat,
  type Rescaling,
  type Rotation,
  type Sampling,
  type Source,
  type SourceEvents,
  type SourceOptions,
  type StageDefinition,
  type Target,
  type TargetFrame,
  type Uniform,
  type Uniforms,
} from './core/index.js';
export * from './animation/index.js';
export * from './audio/index.js';
export * from './engines/index.js';
export { historyOf, type History } from './filters/temporal/history.js';
export type { WorkingSpace } from './media/color/gamut.js';
export * from './preset/index.js';
export * from './processor/index.js';
export * from './readback/index.js';
export * from './scene/index.js';
export * from './sinks/index.js';
export * from './sources/index.js';
export * from './timeline/index.js';
