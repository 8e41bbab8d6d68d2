import type { MovieFrame } from './movie-frame.js';

/** A running decoder, always one frame ahead. Looking at the next frame does not use it up. */
export class FrameStream {
  private next: Promise<MovieFrame | undefined>;
  private readonly stopper = new AbortController();
  private readonly frames: AsyncGenerator<MovieFrame, void>;
  /** Somebody has been told of its failure, so another try needs another stream. */
  spent = false;

  /** `position` is the time from which the frames to come are on show. */
  constructor(
    read: (signal: AbortSignal) => AsyncGenerator<MovieFrame, void>,
    public position: number,
  ) {
    this.frames = read(this.stopper.signal);
    this.next = this.pull();
  }

  /** Undefined at the end. */
  peek(): Promise<MovieFrame | undefined> {
    return this.next.catch((error: unknown) => {
      this.spent = true;
      throw error;
    });
  }

  /** Takes over the frame that `peek` gave. */
  take(frame: MovieFrame): MovieFrame {
    this.position = frame.end;
    this.next = this.pull();
    return frame;
  }

  close(): void {
    if (this.stopper.signal.aborted) return;
    this.stopper.abort();
    this.next.then((frame) => frame?.close()).catch(() => {});
    this.frames.return().catch(() => {});
  }

  private pull(): Promise<MovieFrame | undefined> {
    const next = this.frames.next().then(({ value }) => value ?? undefined);
    // A failure is for whoever asks for this frame, and perhaps nobody will.
    next.catch(() => {});
    return next;
  }
}
