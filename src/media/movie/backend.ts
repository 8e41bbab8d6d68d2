import type { ClipPort } from '../sound/clip-port.js';
import type { PlaybackSettings } from '../time/playback-settings.js';
import type { PlaybackBackend } from '../time/transport.js';
import type { MovieFrame } from './movie-frame.js';

/** The movie, as its back end sees it. */
export interface BackendHost {
  settings(): PlaybackSettings;
  /** Takes over the frame. */
  show(frame: MovieFrame): void;
  /** Where its sound goes. */
  readonly sound: ClipPort;
}

export interface MovieBackend extends PlaybackBackend<MovieFrame> {
  /** Call when the settings have changed. */
  adjust(): void;
}
