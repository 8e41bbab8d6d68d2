import type { PcmFormat, Planes } from '../pcm.js';
import type { SoundState } from '../sound-state.js';

/** Voices make their sound this many frames at a time. */
export const BLOCK_FRAMES = 1024;

export interface RenderSettings extends PcmFormat {
  /**
   * How the output's time passes. In a `transcode` it has nothing to do with real time, so what is playing is taken to
   * be at rest. `live`, it is real time.
   */
  readonly pace: 'transcode' | 'frames' | 'live';
  /** Whether a clip that is at rest is heard from its start. */
  readonly hasSoundtracks: boolean;
}

/** How a source stood at one moment of the output. */
export interface Mark {
  /** The output's frame of sound. */
  readonly frame: number;
  /** The one at which a soundtrack begins. */
  readonly origin: number;
  readonly state: SoundState | undefined;
}

/** Makes one source's sound, from marks that run ahead of it. */
export interface Voice {
  mark(mark: Mark): void;
  /** The next block. It is the caller's to change, until the next call. Only the last may be cut to a `length`. */
  render(length?: number): Promise<Planes>;
  close(): void;
}

/** Adds a mark to a queue, in place of any that are not before it: their frames were never written. */
export function enqueue<Item extends { readonly frame: number }>(queue: Item[], item: Item): void {
  while (queue.length && queue.at(-1)!.frame >= item.frame) queue.pop();
  queue.push(item);
}
