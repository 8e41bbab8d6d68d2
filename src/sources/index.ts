export { FrameSource, type FrameSourceOptions } from './frame-source.js';
export type { ChromaLocation, ColorSpace, FrameInit, FrameOptions } from './frames/frame-init.js';
export type { PixelFormat } from './frames/pixel-formats.js';
export { Movie, type MovieEvents, type MovieInput, type MovieOptions } from './movie.js';
export { Picture, type PictureInput, type PictureOptions } from './picture.js';
export { TextureSource, type TextureInit } from './texture-source.js';
export * from './camera/index.js';
