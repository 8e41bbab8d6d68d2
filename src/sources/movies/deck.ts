import type { FramepipeError } from '../../base/errors.js';
import type { MovieFrame } from './movie-frame.js';

export interface PlaybackSettings {
  readonly loop: boolean;
  readonly playbackRate: number;
  readonly volume: number;
  readonly muted: boolean;
}

/** The movie, as its deck sees it. */
export interface DeckHost {
  settings(): PlaybackSettings;
  /** Takes over the frame. */
  show(frame: MovieFrame): void;
  /** Says whether the browser is refusing to play the sound. */
  soundBlocked(blocked: boolean): void;
  /** For a fault that does not stop the picture. */
  warn(error: FramepipeError): void;
}

/** Moves through a movie. It is given one task at a time, except that a task may follow an aborted `play` at once. */
export interface Deck {
  /** Shows the frame that is on show at `time`. */
  cue(time: number): Promise<void>;
  /** Shows the frame that follows `shown`, if there is one. */
  advance(shown: MovieFrame): Promise<boolean>;
  /** Plays on from `shown`. It resolves at the end, or once `signal` aborts. */
  play(shown: MovieFrame, signal: AbortSignal, started: () => void): Promise<void>;
  /** Call when the settings have changed. */
  adjust(): void;
  dispose(): void;
}
