import type { LiveFormat } from './demux/sniff.js';
import type { LiveDecoderName } from './play/picture-player.js';

/**
 * `connecting` lasts from the loss of a connection until the next one's first frame. `stalled` means that it is
 * connected, but has had no new picture for a second. `ended` is for good.
 */
export type LiveState = 'connecting' | 'playing' | 'stalled' | 'ended';

/** How a live stream is doing. Rates are means over the last few seconds. */
export interface LiveStats {
  readonly format: LiveFormat;
  /** As WebCodecs names it, such as `avc1.64001f`. */
  readonly videoCodec: string | undefined;
  readonly audioCodec: string | undefined;
  /** The one in use. There is none while nothing is watching. */
  readonly decoder: LiveDecoderName | undefined;
  /** Bits received each second. */
  readonly bitrate: number;
  /** Frames put in the graph each second. */
  readonly frameRate: number;
  /** How many seconds the frame on show is behind the newest that has come. */
  readonly delay: number;
  /** How many frames were left out for being late, in all. */
  readonly dropped: number;
  /** How many times it has set out to connect again. */
  readonly reconnections: number;
}
