export { FrameHistory } from './frame-history.js';
export { Clock, type ClockEvents, type ClockOptions } from './clock.js';
export { FrameSource, type FrameSourceOptions } from './frame-source.js';
export type { Drawable } from '../media/frames/drawables.js';
export type {
  Bytes,
  ChromaLocation,
  ColorSpace,
  FrameInit,
  FrameOptions,
} from '../media/frames/frame-init.js';
export { frameLength, pixelFormats } from './frames/frame-length.js';
export type { VideoFrames } from '../media/frames/upload-target.js';
export type { PixelFormat } from '../media/frames/pixel-formats.js';
export { H265Source, type H265SourceEvents, type H265SourceOptions } from './h265-source.js';
export type { SkipReason } from '../media/h265/live-stream.js';
export {
  Movie,
  type MovieDecoder,
  type FramesOptions,
  type MovieEvents,
  type MovieInput,
  type MovieOptions,
} from './movie.js';
export { unlockAudio } from '../media/sound/output.js';
export type { PlaybackControls, SoundControls } from '../media/time/controls.js';
export type { FramePosition, Playable } from '../media/time/playable.js';
export { Picture, type PictureInput, type PictureOptions } from './picture.js';
export { TextureSource, type TextureInit } from './texture-source.js';
export { VideoSource, type VideoSourceEvents } from './video-source.js';
export * from './camera/index.js';
export * from './live/index.js';
export * from './text/index.js';
export type {
  Decoder,
  DecoderCallbacks,
  DecoderClass,
  DecoderConfig,
  Packet,
  PlanarFrame,
} from '../media/decode/decoder.js';
