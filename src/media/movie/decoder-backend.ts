import { coded } from '../../base/errors.js';
import type { MovieBackend, BackendHost } from './backend.js';
import { FrameStream } from './frame-stream.js';
import type { MovieFile } from './movie-file.js';
import type { FrameReader, MovieFrame } from './movie-frame.js';
import { Playback, type Laps, type Place } from './playback.js';

/** A frame this near is reached by decoding on, rather than by starting again from a key frame. */
const NEAR_SECONDS = 0.5;
/** Hardware has few decoders, so one that stands still this long is given back. */
const IDLE_MS = 3000;

/** Plays frames that we decode ourselves, so seeks are exact and loops have no gap. */
export class DecoderBackend implements MovieBackend {
  private stream?: FrameStream;
  /** The start of the movie, decoded ahead of a loop's next lap. */
  private nextLap?: FrameStream;
  private current?: { readonly playback: Playback; readonly stopper: AbortController };
  private idleTimer?: ReturnType<typeof setTimeout>;
  private disposed = false;
  private readonly laps: Laps = {
    prepareNext: () => void (this.nextLap ??= this.open(0)),
    startNext: () => {
      this.stream?.close();
      [this.stream, this.nextLap] = [this.nextLap ?? this.open(0), undefined];
      return this.stream;
    },
  };

  constructor(
    private readonly file: MovieFile,
    private readonly reader: FrameReader,
    private readonly host: BackendHost,
  ) {}

  async cue(time: number): Promise<void> {
    const { duration } = this.file.frameIndex;
    if (!(await this.showFirst(time, ({ end }) => end > time || end >= duration)))
      throw new Error('No frame came from the decoder.');
  }

  advance(shown: MovieFrame): Promise<boolean> {
    return this.showFirst(shown.end, ({ time }) => time > shown.time);
  }

  async play(shown: MovieFrame, signal: AbortSignal, started: () => void): Promise<void> {
    const place: Place = { shown: shown.time, next: shown.end, now: shown.time };
    signal.addEventListener('abort', () => this.rest());
    // A new rate or loop setting ends one playback, and the next takes up its place.
    for (let ended = false; !ended && !signal.aborted;) {
      const stream = this.streamAt(place.next);
      // The time that a decoder takes to start is not lateness.
      await stream.peek().catch(() => {});
      if (signal.aborted) return;
      const stopper = new AbortController();
      signal.addEventListener('abort', () => stopper.abort(), { signal: stopper.signal });
      const playback = new Playback(this.file, this.host, place, stopper.signal);
      this.current = { playback, stopper };
      started();
      ended = await playback.run(stream, this.laps).finally(() => stopper.abort());
    }
  }

  adjust(): void {
    if (this.current?.playback.adjust() === false) this.current.stopper.abort();
  }

  dispose(): void {
    this.disposed = true;
    this.release();
    this.reader.dispose?.();
  }

  /** Shows the first frame from `time` on that is `wanted`, if there is one. */
  private async showFirst(time: number, wanted: (frame: MovieFrame) => boolean): Promise<boolean> {
    const stream = this.streamAt(time);
    try {
      for (let frame; (frame = await stream.peek()) && !this.disposed;) {
        if (wanted(stream.take(frame))) {
          this.host.show(frame);
          return true;
        }
        frame.close();
      }
      return false;
    } finally {
      this.rest();
    }
  }

  private streamAt(time: number): FrameStream {
    clearTimeout(this.idleTimer);
    const ahead = time - (this.stream?.position ?? Infinity);
    if (ahead >= 0 && ahead < NEAR_SECONDS && !this.stream!.spent) return this.stream!;
    this.stream?.close();
    return (this.stream = this.open(time));
  }

  private open(from: number): FrameStream {
    return new FrameStream(this.framesFrom(from), from);
  }

  private async *framesFrom(from: number): AsyncGenerator<MovieFrame, void> {
    const { file } = this;
    let reached = from;
    try {
      if (from < file.frameIndex.duration) {
        for await (const frame of this.reader.frames(from)) {
          reached = frame.end;
          yield frame;
          if (file.isTrimmed && reached >= file.frameIndex.duration) break;
        }
      }
      await file.checkWhole();
    } catch (cause) {
      const message = `${file.name} could not be decoded from ${reached.toFixed(2)} s. Check that the file is whole.`;
      throw coded(cause, 'DECODE_FAILED', message);
    }
  }

  private rest(): void {
    clearTimeout(this.idleTimer);
    if (this.disposed) return;
    this.idleTimer = setTimeout(() => this.release(), IDLE_MS);
    // In Node the timer must not keep the process alive.
    (this.idleTimer as { unref?(): void }).unref?.();
  }

  private release(): void {
    clearTimeout(this.idleTimer);
    this.stream?.close();
    this.nextLap?.close();
    this.stream = this.nextLap = undefined;
  }
}
