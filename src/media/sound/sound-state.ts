// What a source says of its sound at one moment. A writer notes this with each frame, and makes the sound from its notes.
import type { FramepipeError } from '../../base/errors.js';
import type { PcmSource, SoundLevel } from './pcm.js';

export type SoundState = ClipState | MixState | { readonly kind: 'live' };

/** Sound with a transport of its own. Times are the source's, in seconds. */
export interface ClipState {
  readonly kind: 'clip';
  readonly source: PcmSource;
  /** When the frame on show begins. While playing it is the clock's time, which runs on through a loop's laps. */
  readonly time: number;
  /** When that frame ends. The last one never does. */
  readonly end: number;
  /** The time within that frame that a seek asked for, or else `time`. */
  readonly position: number;
  /** How fast it is playing, or 0. */
  readonly rate: number;
  /** Whether `frames()` is running. */
  readonly isStepping: boolean;
  readonly loop: boolean;
}

export interface MixState {
  readonly kind: 'mix';
  readonly channels: readonly ChannelState[];
}

export interface ChannelState {
  /** The same object from one state to the next. */
  readonly channel: ChannelListener;
  readonly input: SoundState | undefined;
  readonly volume: number;
  /** How many seconds the last change of `volume` takes. */
  readonly fade: number;
  /** A further gain, for how much of a transition's picture the channel belongs to. */
  readonly share: number;
  /** Yet another, by the mix's time. */
  readonly envelope?: (time: number) => number;
  /** In seconds, by the mix's time. */
  readonly delay: { readonly longest: number; at(time: number): number };
}

export const NO_DELAY: ChannelState['delay'] = { longest: 0, at: () => 0 };

/** Hears how a channel fares while it is mixed offline. */
export interface ChannelListener {
  /** Gives the way to measure its newest block, and nothing once the mix is over. */
  measured?(measure: (() => SoundLevel) | undefined): void;
  failed(error: FramepipeError): void;
}

/** Keeps all the files in a state readable until the result is called. */
export function retainAll(state: SoundState | undefined): () => void {
  if (state?.kind === 'clip') return state.source.retain?.() ?? (() => {});
  const releases = state?.kind === 'mix' ? state.channels.map(({ input }) => retainAll(input)) : [];
  return () => releases.forEach((release) => release());
}
