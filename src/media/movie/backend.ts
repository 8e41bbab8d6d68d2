import type { FramepipeError } from '../../base/errors.js';
import type { PlaybackBackend } from '../time/transport.js';
import type { MovieFrame } from './movie-frame.js';

export interface PlaybackSettings {
  readonly loop: boolean;
  readonly playbackRate: number;
  readonly volume: number;
  readonly muted: boolean;
}

/** The movie, as its back end sees it. */
export interface BackendHost {
  settings(): PlaybackSettings;
  /** Takes over the frame. */
  show(frame: MovieFrame): void;
  /** Says whether the browser is refusing to play the sound. */
  soundBlocked(blocked: boolean): void;
  /** For a fault that does not stop the picture. */
  warn(error: FramepipeError): void;
}

export interface MovieBackend extends PlaybackBackend<MovieFrame> {
  /** Call when the settings have changed. */
  adjust(): void;
}
