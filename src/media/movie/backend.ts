import type { ClipPort } from '../sound/clip-port.js';
import type { PlaybackSettings } from '../time/playback-settings.js';
import type { PlaybackBackend } from '../time/transport.js';
import type { MovieFile } from './movie-file.js';
import type { MovieFrame } from './movie-frame.js';

/** What playback needs of a file, be it video or an animated picture. */
export type PlayableFile = Pick<
  MovieFile,
  'name' | 'frameIndex' | 'audio' | 'checkWhole' | 'interrupt' | 'dispose'
>;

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
