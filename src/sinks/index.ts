export {
  capture,
  captureBlob,
  type Capturable,
  type CaptureBlobOptions,
  type CaptureOptions,
} from './capture.js';
export * from './display/index.js';
export { FrameSink, type FrameSinkEvents } from './frames/frame-sink.js';
export type { Framing } from './frames/framing.js';
export { captureFrame, type RawFormat, type RawFrame, type RawFrameOptions } from './frames/raw-frames.js';
export { measure } from './measure.js';
export {
  MovieWriter,
  type MovieWriterEvents,
  type MovieWriterState,
  type TranscodeOptions,
  type Written,
} from './movie/movie-writer.js';
export type { MovieLike, MovieWriterOptions, SoundSource } from './movie/options.js';
export { StreamSink, type StreamSinkOptions } from './stream/stream-sink.js';
