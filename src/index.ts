export { createContext, sharedContext } from './core/context.js';
export type { Context, ContextEvents, ContextOptions, ContextStats } from './core/context.js';
export { FramepipeError, type ErrorCode } from './core/errors.js';
export type { Color, Fit, Point, Rect, Size } from './core/geometry.js';
export type { Pixels, PixelsLike } from './core/pictures.js';
export type { CutReason } from './core/plan/plan.js';
export type { Explanation, PassExplanation } from './core/plan/explain.js';

export type { BorrowedFramebuffer } from './core/graph/borrowed-framebuffer.js';
export { FrameHistory } from './core/graph/frame-history.js';
export type { GraphNode } from './core/graph/node.js';
export type { Source, SourceOptions } from './core/graph/source.js';
export type { Target, TargetFrame } from './core/graph/target.js';

export { defineFilter, type FilterFactory } from './core/filter/define-filter.js';
export type {
  BuildTools,
  FilterDefinition,
  GroupDefinition,
  History,
  StageDefinition,
} from './core/filter/definition.js';
export type { Filter, FilterOptions, FilterParams } from './core/filter/filter.js';
export type { Params, ParamSpec, ParamSpecs } from './core/params.js';
export { draw, type DrawOptions, type ReadOptions } from './core/recipe/draw.js';
export { scaleOf, type Recipe, type Uniform, type Uniforms } from './core/recipe/recipe.js';

export { FrameSource, type FrameSourceOptions } from './sources/frame-source.js';
export type { ChromaLocation, ColorSpace, FrameInit, FrameOptions } from './sources/frames/frame-init.js';
export type { PixelFormat } from './sources/frames/pixel-formats.js';
export { Movie, type MovieEvents, type MovieInput, type MovieOptions } from './sources/movie.js';
export { Picture, type PictureInput, type PictureOptions } from './sources/picture.js';
export { TextureSource, type TextureInit } from './sources/texture-source.js';

export {
  capture,
  captureBlob,
  measure,
  type CaptureBlobOptions,
  type CaptureOptions,
} from './sinks/capture.js';
export { Display, type DisplayOptions } from './sinks/display.js';
