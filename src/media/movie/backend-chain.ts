import { disposedError, type FramepipeError } from '../../base/errors.js';
import { Refusal } from '../decode/decoder-errors.js';
import type { MovieBackend } from './backend.js';
import type { MovieFrame } from './movie-frame.js';
import type { MovieDecoder } from './movie-options.js';

/** One way of playing a movie. */
export interface Candidate {
  readonly name: MovieDecoder;
  /** It throws a `Refusal` if it does not suit the file. */
  create(): MovieBackend;
}

/** Plays by the first back end that will. One may also refuse later, when it needs its decoder again and none is free. */
export class BackendChain implements MovieBackend {
  active?: MovieBackend;
  private index = 0;
  private isDisposed = false;

  constructor(
    private readonly candidates: readonly Candidate[],
    private readonly explain: (refusal: Refusal) => FramepipeError,
  ) {}

  get decoder(): MovieDecoder {
    return this.candidates[this.index]!.name;
  }

  cue(time: number, signal?: AbortSignal): Promise<void> {
    return this.attempt((backend) => backend.cue(time, signal));
  }

  advance(shown: MovieFrame, signal?: AbortSignal): Promise<boolean> {
    return this.attempt((backend) => backend.advance(shown, signal));
  }

  play(shown: MovieFrame, signal: AbortSignal, started: () => void): Promise<void> {
    return this.attempt(async (backend, isNew) => {
      if (isNew) await backend.cue(shown.time, signal);
      if (!signal.aborted) await backend.play(shown, signal, started);
    });
  }

  adjust(): void {
    this.active?.adjust();
  }

  /** Gives up the back end, with its decoder. The next task makes another. */
  release(): void {
    this.active?.dispose();
    this.active = undefined;
  }

  dispose(): void {
    this.isDisposed = true;
    this.active?.dispose();
  }

  private async attempt<Result>(
    task: (backend: MovieBackend, isNew: boolean) => Promise<Result>,
  ): Promise<Result> {
    const reasons: unknown[] = [];
    // Those that refused at another time get another chance, after the rest.
    for (let tries = 0; tries < this.candidates.length; tries++) {
      if (this.isDisposed) throw disposedError('Movie');
      const before = this.active;
      try {
        return await task((this.active ??= this.candidates[this.index]!.create()), !before);
      } catch (error) {
        if (!(error instanceof Refusal) || this.isDisposed) throw error;
        reasons.push(...error.reasons);
        this.release();
        this.index = (this.index + 1) % this.candidates.length;
      }
    }
    throw this.explain(new Refusal(reasons));
  }
}
