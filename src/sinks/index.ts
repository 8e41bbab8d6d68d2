export { capture, captureBlob, measure, type CaptureBlobOptions, type CaptureOptions } from './capture.js';
export * from './display/index.js';
export { FrameSink, type FrameSinkEvents } from './frames/frame-sink.js';
export { captureFrame, type RawFormat, type RawFrame, type RawFrameOptions } from './frames/raw-frames.js';
export {
  MovieWriter,
  type MovieWriterEvents,
  type MovieWriterState,
  type TranscodeOptions,
} from './movie/movie-writer.js';
export type { MovieWriterOptions } from './movie/options.js';
export { StreamSink, type StreamSinkOptions } from './stream/stream-sink.js';
