export type { Abortable } from './abort.js';
export type { AnyCanvas } from './canvas.js';
export { createContext, sharedContext } from './context.js';
export type { Context, ContextEvents, ContextOptions, ContextStats } from './context.js';
export type { Listener } from './emitter.js';
export { FramepipeError, type ErrorCode, type ShaderFault } from './errors.js';
export type { Color, Fit, Point, Rect, Size } from './geometry.js';
export type { Counters, Primitive } from './gpu/device.js';
export type { CacheStats } from './gpu/framebuffer-cache.js';
export type { Blend, BlendState, GlName, Sampling } from './gpu/gl-state.js';
export type { RenderFormat } from './gpu/texture-format.js';
export type { Pixels, PixelsLike } from './media/pictures.js';
export type { CutReason } from './plan/plan.js';
export type { Explanation, PassExplanation } from './plan/explain.js';
export { inspectFramebuffers, inspectNode, timeFrame } from './inspect/reports.js';
export type { FramebufferReport, FrameTiming, NodeReport } from './inspect/reports.js';
export type { BorrowedFramebuffer } from './graph/borrowed-framebuffer.js';
export { FrameHistory } from './graph/frame-history.js';
export type { GraphNode } from './graph/node.js';
export type { Source, SourceEvents, SourceOptions } from './graph/source.js';
export type { Target, TargetFrame } from './graph/target.js';
export { defineFilter, type FilterFactory } from './filter/define-filter.js';
export type {
  BuildTools,
  Derived,
  FilterDefinition,
  GroupDefinition,
  Images,
  InputDefinition,
  StageDefinition,
} from './filter/definition.js';
export { historyOf, type History } from './filter/history.js';
export type { Filter, FilterOptions, FilterParams } from './filter/filter.js';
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
} from './params.js';
export { draw, type DrawOptions, type ReadOptions } from './recipe/draw.js';
export type { Rotation } from './recipe/mapping.js';
export {
  scaleOf,
  type AlphaMode,
  type Edge,
  type Geometry,
  type Reach,
  type Recipe,
  type Rescaling,
  type Uniform,
  type Uniforms,
} from './recipe/recipe.js';
export { table } from './recipe/table.js';
