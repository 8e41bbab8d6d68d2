import type { Abortable } from '../../base/abort.js';

/** Where a frame lies in its movie. */
export interface FramePosition {
  /** When the frame begins, in seconds. The first begins at 0. */
  readonly time: number;
  /** How many frames are shown before it. */
  readonly index: number;
}

export interface FrameSpan extends FramePosition {
  readonly end: number;
}

/** For {@link Playable.frames}. */
export interface FramesOptions extends Abortable {
  /** The first frame is the one on show at this time. Default 0. */
  from?: number;
  /** Frames that begin at this time or later are left out. */
  to?: number;
  /** @internal For a transcode: other calls that would change the frame are refused until the last. */
  exclusive?: boolean;
}

/** Whatever has a time of its own, such as a movie or a gift. Times are in seconds. */
export interface Playable {
  readonly duration: number;
  /** Resolves when playback has begun. */
  play(): Promise<void>;
  pause(): void;
  seek(time: number, options?: Abortable): Promise<void>;
  /** Pauses, and puts each frame in the graph in turn, as fast as they are asked for. */
  frames(options?: FramesOptions): AsyncGenerator<FramePosition, void>;
}
