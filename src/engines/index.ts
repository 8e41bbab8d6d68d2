export { createPixiContext, PixiSink, PixiSource } from './pixi.js';
export type { PixiExternalSource, PixiRenderer, PixiRenderTexture } from './pixi.js';
export type { EngineContextOptions, EngineFrameOptions } from './shared-context.js';
export { createThreeContext, ThreeSink, ThreeSource } from './three.js';
export type { ThreeExternalTexture, ThreeRenderer, ThreeRenderTarget } from './three.js';
