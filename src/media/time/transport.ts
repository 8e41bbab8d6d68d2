import type { FramepipeError } from '../../base/errors.js';
import type { FrameSpan } from './playable.js';

/** The frame on show, which the transport closes when another takes its place. */
export interface HeldFrame extends FrameSpan {
  close(): void;
}

/**
 * Makes the frames that a transport asks for, and passes each to its `hold`. It is given one task at a time, except
 * that a task may follow an aborted `play` at once.
 */
export interface PlaybackBackend<Frame> {
  /** Shows the frame that is on show at `time`. */
  cue(time: number): Promise<void>;
  /** Shows the frame that follows `shown`, if there is one. */
  advance(shown: Frame): Promise<boolean>;
  /** Plays on from `shown`. It resolves at the end, or once `signal` aborts. */
  play(shown: Frame, signal: AbortSignal, started: () => void): Promise<void>;
  dispose(): void;
}

interface TransportHost {
  ended(): void;
  failed(error: FramepipeError): void;
  /** Gives a back end's failure its code. */
  explain(cause: unknown): FramepipeError;
}

/** Takes play, pause and seek in any order and at any moment, and gives a back end one task at a time. */
export class Transport<Frame extends HeldFrame> {
  shown?: Frame;
  /** Where the newest seek is going, until it gets there. */
  target?: number;
  playing = false;
  private atEnd = false;
  private playback?: AbortController;
  private starting = Promise.resolve();
  private lastTask: Promise<unknown> = Promise.resolve();
  private tasks = 0;
  private seeks = 0;
  /** Rejects each promise that is still pending. */
  private readonly pending = new Set<(reason: FramepipeError) => void>();
  private disposal?: FramepipeError;

  constructor(
    private readonly backend: PlaybackBackend<Frame>,
    private readonly host: TransportHost,
  ) {}

  /** Notes the frame that the back end has shown. */
  hold(frame: Frame): void {
    this.shown?.close();
    this.shown = frame;
    if (this.disposal) frame.close();
  }

  async play(): Promise<void> {
    if (!this.playing) {
      this.playing = true;
      if (this.atEnd) await this.seek(0);
      else this.resume();
    }
    if (this.tasks) await this.lastTask;
    return this.starting;
  }

  pause(): void {
    this.playing = false;
    this.interrupt();
  }

  /** A seek that is under way finishes, so that dragging shows pictures. Of those behind it, only the last runs. */
  seek(time: number): Promise<void> {
    const ticket = ++this.seeks;
    this.target = time;
    return this.run(async () => {
      const { shown } = this;
      try {
        const isThere = shown && time >= shown.time && time < shown.end;
        if (ticket === this.seeks && !isThere) await this.backend.cue(time);
      } finally {
        if (ticket === this.seeks) this.target = undefined;
      }
    });
  }

  /** Whether there was a next frame. */
  advance(): Promise<boolean> {
    this.pause();
    return this.run(async () => !(this.atEnd = !(await this.backend.advance(this.shown!))));
  }

  dispose(reason: FramepipeError): void {
    this.disposal = reason;
    for (const reject of this.pending) reject(reason);
    this.pause();
    this.backend.dispose();
    this.shown?.close();
  }

  /** Playback stops for the task, and goes on after the last one. */
  private run<Result>(task: () => Promise<Result>): Promise<Result> {
    this.interrupt();
    this.atEnd = false;
    this.tasks++;
    const done = this.settle(
      this.lastTask.then(() => (this.disposal ? Promise.reject(this.disposal) : task())),
    ).finally(() => {
      this.tasks--;
      this.resume();
    });
    this.lastTask = done.catch(() => {});
    return done;
  }

  private resume(): void {
    if (!this.playing || this.playback || this.tasks) return;
    const { signal } = (this.playback = new AbortController());
    this.starting = this.settle(
      new Promise((started, refused) => {
        signal.addEventListener('abort', () => started());
        this.backend.play(this.shown!, signal, started).then(
          () => {
            if (signal.aborted) return;
            this.pause();
            this.atEnd = true;
            this.host.ended();
          },
          (cause: unknown) => {
            if (signal.aborted) return;
            const error = this.host.explain(cause);
            refused(error);
            this.pause();
            this.host.failed(error);
          },
        );
      }),
    );
    // After a seek nobody waits for it, and the failure is an event too.
    this.starting.catch(() => {});
  }

  private interrupt(): void {
    this.playback?.abort();
    this.playback = undefined;
  }

  /** `work`, with a coded error, and rejected at once on disposal. */
  private settle<Result>(work: Promise<Result>): Promise<Result> {
    return new Promise((resolve, reject) => {
      this.pending.add(reject);
      void work
        .then(resolve, (cause: unknown) => reject(this.host.explain(cause)))
        .finally(() => this.pending.delete(reject));
    });
  }
}
