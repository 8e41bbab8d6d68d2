import { abortable, type Abortable } from '../../base/abort.js';
import { FramepipeError } from '../../base/errors.js';
import type { FramePosition, FrameSpan } from './playable.js';

/** The frame on show, which the transport closes when another takes its place. */
export interface HeldFrame extends FrameSpan {
  close(): void;
}

/**
 * Makes the frames that a transport asks for, and passes each to its `hold`. It is given one task at a time, except
 * that a task may follow an aborted `play` at once. A task whose `signal` aborts should settle soon, either way.
 */
export interface PlaybackBackend<Frame> {
  /** Shows the frame that is on show at `time`. */
  cue(time: number, signal?: AbortSignal): Promise<void>;
  /** Shows the frame that follows `shown`, if there is one. */
  advance(shown: Frame, signal?: AbortSignal): Promise<boolean>;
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
  /** Counts the calls that change the frame on show. */
  private moves = 0;
  /** An exclusive `frames()`. It ends as its signal aborts, which is when its caller hears of that. */
  private reservation?: Abortable;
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
    this.move();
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
  async seek(time: number, signal?: AbortSignal): Promise<void> {
    this.move();
    const ticket = ++this.seeks;
    this.target = time;
    return this.run(async () => {
      const { shown } = this;
      try {
        const isThere = shown && time >= shown.time && time < shown.end;
        if (ticket === this.seeks && !isThere && !signal?.aborted) await this.backend.cue(time, signal);
      } finally {
        if (ticket === this.seeks) this.target = undefined;
      }
    });
  }

  /** Whether there was a next frame. */
  advance(signal?: AbortSignal): Promise<boolean> {
    this.pause();
    return this.run(async () => {
      const hasNext = await this.backend.advance(this.shown!, signal);
      this.atEnd = !hasNext && !signal?.aborted;
      return hasNext;
    });
  }

  /**
   * Shows every frame from `from` until `to`, or throws. If it is `exclusive`, other calls that would move are
   * refused until it is done. If not, they win, since nothing tells when a caller has dropped an iterator.
   */
  async *frames(
    from: number,
    to: number,
    signal?: AbortSignal,
    exclusive = false,
  ): AsyncGenerator<FramePosition, void> {
    this.move();
    this.pause();
    const seeking = abortable(signal, () => this.seek(from, signal));
    const { moves } = this;
    const checkUnmoved = (): void => {
      if (moves === this.moves) return;
      const message =
        'frames() was overtaken by a seek, a play or another frames(), and would leave frames out.';
      throw new FramepipeError('INVALID_ARGUMENT', `${message} Let it finish first, or open the file twice.`);
    };
    const reservation = (this.reservation = exclusive ? { signal } : undefined);
    try {
      await seeking;
      do {
        checkUnmoved();
        yield { time: this.shown!.time, index: this.shown!.index };
        checkUnmoved();
      } while (this.shown!.end < to - 1e-3 && (await abortable(signal, () => this.advance(signal))));
    } finally {
      if (this.reservation === reservation) this.reservation = undefined;
    }
  }

  dispose(reason: FramepipeError): void {
    this.disposal = reason;
    for (const reject of this.pending) reject(reason);
    this.pause();
    this.backend.dispose();
    this.shown?.close();
  }

  private move(): void {
    if (this.reservation && !this.reservation.signal?.aborted) {
      const message = 'It is being transcoded, so it cannot be played, seeked or transcoded again.';
      throw new FramepipeError(
        'INVALID_ARGUMENT',
        `${message} Wait for that to finish, or open the file twice.`,
      );
    }
    this.moves++;
  }

  /** Playback stops for the task, and goes on after the last one. */
  run<Result>(task: () => Promise<Result>): Promise<Result> {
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
