export { FrameSource, type FrameSourceOptions } from './frame-source.js';
export type { ChromaLocation, ColorSpace, FrameInit, FrameOptions } from './frames/frame-init.js';
export type { PixelFormat } from './frames/pixel-formats.js';
export { Movie, type FramesOptions, type MovieEvents, type MovieInput, type MovieOptions } from './movie.js';
export { unlockAudio } from './movies/audio-output.js';
export type { FramePosition } from './movies/timeline.js';
export { Picture, type PictureInput, type PictureOptions } from './picture.js';
export { TextureSource, type TextureInit } from './texture-source.js';
export * from './camera/index.js';
