export { createContext, sharedContext } from './context.js';
export type { Context, ContextEvents, ContextOptions, ContextStats } from './context.js';
export { FramepipeError, type ErrorCode, type ShaderFault } from './errors.js';
export type { Color, Fit, Point, Rect, Size } from './geometry.js';
export type { Pixels, PixelsLike } from './pictures.js';
export type { CutReason } from './plan/plan.js';
export type { Explanation, PassExplanation } from './plan/explain.js';
export { inspectFramebuffers, inspectNode, timeFrame } from './introspect.js';
export type { FramebufferReport, FrameTiming, NodeReport } from './introspect.js';
export type { BorrowedFramebuffer } from './graph/borrowed-framebuffer.js';
export { FrameHistory } from './graph/frame-history.js';
export type { GraphNode } from './graph/node.js';
export type { Source, SourceOptions } from './graph/source.js';
export type { Target, TargetFrame } from './graph/target.js';
export { defineFilter, type FilterFactory } from './filter/define-filter.js';
export type {
  BuildTools,
  FilterDefinition,
  GroupDefinition,
  History,
  StageDefinition,
} from './filter/definition.js';
export type { Filter, FilterOptions, FilterParams } from './filter/filter.js';
export type { Params, ParamSpec, ParamSpecs } from './params.js';
export { draw, type DrawOptions, type ReadOptions } from './recipe/draw.js';
export { scaleOf, type Recipe, type Uniform, type Uniforms } from './recipe/recipe.js';
export { table } from './recipe/table.js';
