import type { DecodedFrame } from '../frames/frame-feed.js';
import type { FrameSpan } from './timeline.js';

export type MovieFrame = DecodedFrame & FrameSpan;

/** One way of decoding a movie's picture. */
export interface FrameReader {
  /** In order, from the frame on show at `from`. The caller closes each. */
  frames(from: number): AsyncGenerator<MovieFrame, void>;
  dispose?(): void;
}
