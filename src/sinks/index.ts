export * from './display/index.js';
export { FrameSink, type FrameSinkEvents } from './frames/frame-sink.js';
export {
  MovieWriter,
  type MovieWriterEvents,
  type MovieWriterState,
  type TranscodeOptions,
  type Written,
} from './movie/movie-writer.js';
export type { MovieLike, MovieWriterOptions, SoundSource } from './movie/options.js';
export { StreamSink, type StreamSinkOptions } from './stream/stream-sink.js';
