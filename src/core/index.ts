// All that the other layers may use of the core. `src/index.ts` picks the part that is public.
export { Device, type Counters, type Primitive, type Texture } from './gpu/device.js';
export { bytesOf, Framebuffer, FramebufferCache, type CacheStats } from './gpu/framebuffer-cache.js';
export { checkMemory, closeGl, longestSide, openGl } from './gpu/gl-context.js';
export type { Blend, BlendState, GlName, Sampling } from './gpu/gl-state.js';
export type { RenderFormat, TextureFormat } from './gpu/texture-format.js';
export {
  captureStage,
  composite,
  createStage,
  draw,
  drawn,
  stored,
  storedIn,
  type DrawOptions,
  type ReadOptions,
} from './recipe/draw.js';
export { mapRect, MAX_FOOTPRINT, type Rotation } from './recipe/mapping.js';
export { convertedSmall, downsampled } from './recipe/downsample.js';
export { HistoryBuffer } from './recipe/history-buffer.js';
export { ownRecipes, pairwise } from './recipe/patch-uniforms.js';
export {
  inputsOf,
  scaleOf,
  type AlphaMode,
  type AnyRecipe,
  type Composite,
  type Content,
  type Edge,
  type Geometry,
  type Layer,
  type Patch,
  type Reach,
  type Read,
  type Recipe,
  type Rescaling,
  type Stage,
  type Stored,
  type TextureProvider,
  type Uniform,
  type Uniforms,
} from './recipe/recipe.js';
export { table } from './recipe/table.js';
export { latest, tick, Version, versionOf } from './recipe/version.js';
export type { Explanation, PassExplanation } from './graph/explain.js';
export type { Areas, CutReason, Draw, Plan, Tap } from './compile/plan/plan.js';
export { identifiersIn, stripComments } from './compile/shader/source-text.js';
export type { CanvasOutput, Output, Presenter, TargetOutput } from './render/output.js';
export { Renderer } from './render/renderer.js';
export { Run } from './render/run.js';
export { BaseNode, checkNode, rootsOf, type Description, type Inputs } from './graph/base-node.js';
export {
  Context,
  createContext,
  sharedContext,
  type ContextEvents,
  type ContextOptions,
  type ContextStats,
} from './graph/context.js';
export { GraphNode, type Receiver } from './graph/node.js';
export { contextOf, Source, type SourceEvents, type SourceOptions } from './graph/source.js';
export { BorrowedFramebuffer, type Target, type TargetFrame } from './graph/target.js';
export { build, GENERATOR_SIZE, uniformsOf } from './filter/build.js';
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
export { Filter, type FilterOptions, type FilterParams } from './filter/filter.js';
export { historyOf, type History } from './filter/history.js';
