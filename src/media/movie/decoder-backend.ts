import { coded } from '../../base/errors.js';
import { Refusal } from '../decode/decoder-errors.js';
import { sleep } from '../time/playback-clock.js';
import type { MovieBackend, BackendHost, PlayableFile } from './backend.js';
import { FrameStream } from './frame-stream.js';
import type { FrameReader } from './frame-reader.js';
import type { MovieFrame } from './movie-frame.js';
import { Playback, type Laps, type Place } from './playback.js';

/** A frame this near is reached by decoding on, rather than by starting again from a key frame. */
const NEAR_SECONDS = 0.5;
/** Hardware has few decoders, so one that stands still this long is given back. */
const IDLE_MS = 3000;
/** A file may end with a packet or two that give no frame. A decoder that stops further from the end has failed. */
const [SPARE_FRAMES, SPARE_SECONDS] = [2, 0.25];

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
    private readonly file: PlayableFile,
    private readonly reader: Pick<FrameReader, 'frames' | 'release'>,
    private readonly host: BackendHost,
  ) {}

  async cue(time: number, signal?: AbortSignal): Promise<void> {
    const { duration } = this.file.frameIndex;
    if (!(await this.showFirst(time, ({ end }) => end > time || end >= duration, signal)))
      throw new Error('No frame came from the decoder.');
  }

  advance(shown: MovieFrame, signal?: AbortSignal): Promise<boolean> {
    return this.showFirst(shown.end, ({ time }) => time > shown.time, signal);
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
  }

  /** Shows the first frame from `time` on that is `wanted`, if there is one. */
  private async showFirst(
    time: number,
    wanted: (frame: MovieFrame) => boolean,
    signal?: AbortSignal,
  ): Promise<boolean> {
    const stream = this.streamAt(time);
    const giveUp = (): void => {
      this.closeStreams();
      this.file.interrupt();
    };
    signal?.addEventListener('abort', giveUp);
    try {
      for (let frame; (frame = await stream.peek()) && !this.disposed && !signal?.aborted;) {
        if (wanted(stream.take(frame))) {
          this.host.show(frame);
          return true;
        }
        frame.close();
      }
      return false;
    } finally {
      signal?.removeEventListener('abort', giveUp);
      this.rest();
      // The demuxer must hear of the failed read before it is asked for another.
      if (signal?.aborted) await sleep(0);
    }
  }

  private streamAt(time: number): FrameStream {
    clearTimeout(this.idleTimer);
    const ahead = time - (this.stream?.position ?? Infinity);
    if (ahead >= 0 && ahead < NEAR_SECONDS && !this.stream!.spent) return this.stream!;
    this.closeStreams();
    return (this.stream = this.open(time));
  }

  private open(from: number): FrameStream {
    return new FrameStream((signal) => this.framesFrom(from, signal), from);
  }

  private async *framesFrom(from: number, signal: AbortSignal): AsyncGenerator<MovieFrame, void> {
    const { file } = this;
    const { duration, frameCount } = file.frameIndex;
    let [reached, index] = [from, -1];
    try {
      for await (const frame of this.reader.frames(from, signal)) {
        [reached, index] = [frame.end, frame.index];
        yield frame;
      }
      if (signal.aborted) return;
      await file.checkWhole();
      if (duration - reached > SPARE_SECONDS && frameCount - 1 - index > SPARE_FRAMES)
        throw new Error('The decoder gave no more frames.');
    } catch (cause) {
      if (cause instanceof Refusal) throw cause;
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
    this.closeStreams();
    this.reader.release();
  }

  private closeStreams(): void {
    this.stream?.close();
    this.nextLap?.close();
    this.stream = this.nextLap = undefined;
  }
}
