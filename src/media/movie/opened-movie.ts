import type { Adapters } from '../adapters.js';
import type { UploadTarget } from '../frames/upload-target.js';
import type { BackendChain } from './backend-chain.js';
import type { BackendHost, PlayableFile } from './backend.js';

/** What a movie is opened for. */
export interface Platform {
  readonly adapters: Adapters;
  /** The most pixels that a frame may have on a side. */
  readonly maxSize: number;
  readonly target: UploadTarget;
}

export interface OpenedMovie {
  readonly file: PlayableFile;
  readonly backendFor: (host: BackendHost) => BackendChain;
}
