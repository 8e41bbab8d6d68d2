import type { ProcessorStats } from './effect-graph.js';

/** Where a processor's graph runs. */
export interface Engine<Effect> {
  setEffect(effect: Effect): Promise<void>;
  preload(): Promise<void>;
  /** Takes its frames from this track from now on. It gives the same track each time. */
  process(track: MediaStreamTrack): MediaStreamTrack;
  stats(): Promise<ProcessorStats>;
  dispose(): void;
}
