import type { StreamFormat } from '../../decode/stream.js';
import type { DecodedFrame } from '../../frames/decoded-frame.js';

/** WebCodecs or Node's codecs, a hidden `<video>` fed through Media Source, the WASM decoder, or the caller's own. */
export type LiveDecoderName = 'native' | 'element' | 'wasm' | 'custom';

export interface PictureHost {
  /** The frame is only lent. */
  show(frame: DecodedFrame, time: number): void;
  dropped(count: number): void;
  /** It has something new, and wants `advance` called. */
  changed(): void;
  /** It cannot show pictures of this format. */
  refused(cause: unknown, format: StreamFormat): void;
}

/** Shows a buffer's pictures as they fall due, from the last key picture on. */
export interface PicturePlayer {
  readonly decoder: LiveDecoderName | undefined;
  /** In seconds: the least latency at which it plays smoothly. */
  readonly leastLatency: number;
  /** Whether it has shown all that it was given, once there is no more to come. */
  readonly isDrained: boolean;
  /** Returns the position at which it next has work to do. */
  advance(position: number, isComplete: boolean): number;
  close(): void;
}
