export * from './display/index.js';
export { FrameSink, type FrameSinkEvents } from './frames/frame-sink.js';
export {
  MovieWriter,
  type MovieWriterEvents,
  type MovieWriterState,
  type Written,
} from './movie/movie-writer.js';
export type { MovieWriterOptions } from './movie/options.js';
export type { MovieLike, TranscodeOptions } from './movie/transcode.js';
export { StreamSink, type StreamSinkOptions } from './stream/stream-sink.js';
