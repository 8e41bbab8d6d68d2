import { abortable, type Abortable } from '../../base/abort.js';
import { coded, disposedError, FramepipeError, show } from '../../base/errors.js';
import { GraphNode, type Description, type Inputs, type Recipe } from '../../core/index.js';
import { SpareBuffers } from '../../media/spare-buffers.js';
import { Backlog } from '../frames/backlog.js';
import { rawOutput, readFrame, type RawFrame, type RawSettings } from '../../readback/raw-frames.js';
import { onGrid, timeAfter } from './frame-times.js';
import {
  isMovie,
  rawSettingsOf,
  settingsOf,
  type MovieLike,
  type MovieWriterOptions,
  type WriterSettings,
} from './options.js';
import type { OutputFile } from './output-file.js';
import { RecordingClock } from './recording-clock.js';

/** `writing` is frame by frame. `starting`, `recording` and `paused` are live. */
export type MovieWriterState = 'idle' | 'writing' | 'starting' | 'recording' | 'paused' | 'finished';

/** What a {@link MovieWriter} emits. */
export interface MovieWriterEvents {
  /** A live recording could not go on. `finish()` still gives all that came before. */
  error: [error: FramepipeError];
}

/** For {@link MovieWriter.transcode}. */
export interface TranscodeOptions extends Abortable {
  /** After each frame. `progress` runs from 0 to 1. */
  onProgress?: (progress: number) => void;
}

/** A Blob, unless the movie goes to a path or a stream. */
export type Written<To> = To extends undefined ? Blob : undefined;

/** Writes what is piped into it as an MP4 or WebM movie: frame by frame, or live. */
export class MovieWriter<
  To extends MovieWriterOptions['to'] = undefined,
> extends GraphNode<MovieWriterEvents> {
  private settings: WriterSettings;
  private current: MovieWriterState = 'idle';
  private file?: Promise<OutputFile>;
  private clock?: RecordingClock;
  private lastTime?: number;
  private end?: number;
  private droppedFrames = 0;
  private hasFailed = false;
  private flushing?: Promise<void>;
  private result?: Promise<Blob | void>;
  private readonly backlog = new Backlog();
  private readonly buffers = new SpareBuffers();
  private readonly unsettled = new Set<(error: FramepipeError) => void>();

  constructor(options: MovieWriterOptions & { to?: To } = {}) {
    super('MovieWriter', 1);
    this.settings = settingsOf(options);
  }

  /** What it is doing. */
  get state(): MovieWriterState {
    return this.current;
  }

  /** How far the movie has got, in seconds. */
  get time(): number {
    return this.clock?.time ?? this.lastTime ?? 0;
  }

  /** How many frames a live recording left out because the encoder was behind or the context was lost. */
  get dropped(): number {
    return this.droppedFrames;
  }

  /**
   * Writes the graph as it stands, and resolves when there is room for another frame.
   * `time` is in seconds. It defaults to 0, and then to one frame after the last.
   */
  addFrame(time?: number, { signal }: Abortable = {}): Promise<void> {
    return this.addAfter(undefined, time, signal);
  }

  /** Steps through every frame of `movie`, writes the graph for each with the movie's sound, and finishes. */
  transcode(movie: MovieLike, { signal, onProgress }: TranscodeOptions = {}): Promise<Written<To>> {
    return this.attempt(signal, async () => {
      this.expectState('transcode', 'idle');
      if (!isMovie(movie))
        throw new FramepipeError('INVALID_ARGUMENT', `transcode was given ${show(movie)}. Pass a Movie.`);
      this.settings = { ...this.settings, audio: this.settings.audio ?? movie };
      const { frameRate } = this.settings;
      let adding: Promise<void> | undefined;
      for await (const { time } of movie.frames({ signal, exclusive: true })) {
        // A lower `frameRate` than the movie's leaves frames out.
        if (onGrid(time, frameRate) !== this.lastTime) {
          // One frame is drawn while the one before it is read back and encoded.
          const before = adding;
          adding = this.addAfter(before, time, signal);
          adding.catch(() => undefined);
          await before;
        }
        onProgress?.(time / movie.duration);
      }
      await adding;
      this.end = onGrid(movie.duration, frameRate);
      const written = await this.finish({ signal });
      onProgress?.(1);
      return written;
    });
  }

  /** Records in real time, from the moment this resolves or from the first frame after that. */
  start({ signal }: Abortable = {}): Promise<void> {
    return this.attempt(signal, async () => {
      this.expectState('start', 'idle');
      if (!this.context)
        throw new FramepipeError('NO_FRAME', 'Nothing feeds this MovieWriter. Pipe a source into it first.');
      this.current = 'starting';
      this.clock = new RecordingClock();
      const { sound } = await abortable(signal, () => this.open()).catch((error: unknown) => {
        this.abandon();
        this.clock = undefined;
        if (this.current === 'starting') this.current = 'idle';
        throw error;
      });
      if (this.current !== 'starting') return;
      sound?.listen().catch((cause: unknown) => this.fail(cause));
      this.current = 'paused';
      this.resume();
    });
  }

  /** Stops a live recording's clock, so that the pause is left out of the movie. */
  pause(): void {
    this.expectState('pause', 'recording', 'paused');
    this.halt('paused');
  }

  /** Goes on after `pause`. */
  resume(): void {
    this.expectState('resume', 'recording', 'paused');
    if (this.current === 'recording' || this.hasFailed) return;
    this.current = 'recording';
    this.invalidateStructure();
    this.context?.renderer.deliverFrames();
  }

  /** Completes the movie. After any error, even one from here, it still gives all that was written before. */
  finish({ signal }: Abortable = {}): Promise<Written<To>> {
    return this.attempt(signal, async () => {
      this.checkUsable();
      if (this.current === 'idle') throw emptyError();
      if (this.current === 'recording') this.context?.renderer.deliverFrames();
      this.halt('finished');
      await this.backlog.drained();
      const file = await this.file;
      if (!file) throw emptyError();
      this.flushing ??= file.flush(this.clock ? this.liveTime(this.clock.time) : this.end);
      await this.flushing.catch((cause: unknown) => {
        if (this.clock || this.hasFailed) return this.fail(cause);
        this.hasFailed = true;
        throw cause;
      });
      const finalize = (): Promise<Blob | void> =>
        file.isEmpty ? Promise.reject(emptyError()) : file.finalize();
      return (await (this.result ??= finalize().finally(() => file.close()))) as Written<To>;
    });
  }

  /** Abandons the movie, unless it is finished. What is at a path or behind a file handle stays as it was. */
  override dispose(): void {
    this.halt('finished');
    super.dispose();
    for (const reject of this.unsettled) reject(disposedError(this.name));
    this.abandon();
  }

  /** @internal */
  override get isSink(): boolean {
    return this.current === 'recording';
  }

  /** @internal */
  protected describe([image]: Inputs): Description {
    if (!image || this.current !== 'recording') return { image };
    const output = rawOutput(this.context!, image, rawSettingsOf(this.settings, image.fullSize), (read) => {
      if (this.current !== 'recording') return;
      if (this.backlog.isFull) return void this.droppedFrames++;
      this.fixSize(image);
      const reading = read(this.buffers);
      this.write(reading, this.liveTime(this.clock!.run())).catch((cause: unknown) =>
        reading.then(
          () => this.fail(cause),
          () => this.droppedFrames++,
        ),
      );
    });
    return { image, outputs: [output] };
  }

  /** Draws a frame now, and writes it unless `previous` fails. */
  private addAfter(
    previous: Promise<void> | undefined,
    time: number | undefined,
    signal: AbortSignal | undefined,
  ): Promise<void> {
    return this.attempt(signal, async () => {
      this.expectState('addFrame', 'idle', 'writing');
      const before = this.lastTime;
      const at = timeAfter(before, time, this.settings.frameRate);
      const drawn = readFrame(this, (image) => this.fixSize(image), this.buffers);
      const reading = Promise.all([drawn, previous]).then(([frame]) => frame);
      this.current = 'writing';
      this.lastTime = at;
      reading.catch(() => this.lastTime === at && (this.lastTime = before));
      await this.write(reading, at);
    });
  }

  /** A movie keeps the size of its first frame. */
  private fixSize(image: Recipe): RawSettings {
    const raw = rawSettingsOf(this.settings, image.fullSize);
    if (!this.settings.size) this.settings = { ...this.settings, size: raw.size };
    return raw;
  }

  /** Live frames that come within a millisecond, which is all that WebM can tell apart, replace each other. */
  private liveTime(time: number): number {
    return onGrid(time, this.settings.frameRate ?? 1000);
  }

  private open(): Promise<OutputFile> {
    const { settings, clock } = this;
    const adapters = this.context?.adapters ?? {};
    // The muxer is loaded only by pages that write a movie.
    return (this.file ??= import('./output-file.js').then(({ OutputFile }) =>
      OutputFile.open(settings, adapters, clock),
    ));
  }

  private async write(reading: Promise<RawFrame>, time: number): Promise<void> {
    await this.backlog.add(this.settings.size ?? [0, 0], reading, async (frame) => {
      this.checkUsable();
      try {
        await (await this.open()).add(frame, time, this.buffers);
      } catch (cause) {
        if (!this.clock) this.hasFailed = true;
        throw cause;
      }
    });
  }

  private abandon(): void {
    this.file?.then((file) => file.close()).catch(() => undefined);
    this.file = this.result = undefined;
  }

  private halt(state: MovieWriterState): void {
    this.current = state;
    this.clock?.stop();
    this.invalidateStructure();
  }

  /** Tells of a recording's first failure, and pauses it for good. */
  private fail(cause: unknown): void {
    if (this.hasFailed || this.disposed) return;
    this.hasFailed = true;
    if (this.current === 'recording') this.halt('paused');
    const error = this.explain(cause);
    if (!this.emit('error', error)) console.error(error);
  }

  private explain(cause: unknown): FramepipeError {
    const { to } = this.settings;
    const name = typeof to === 'string' ? to : 'The movie';
    return coded(
      cause,
      'ENCODE_FAILED',
      `${name} could not be written. Check its target, or try another codec or size.`,
    );
  }

  /** Runs a call so that its signal or `dispose` settles it at once, and so that its errors have codes. */
  private attempt<T>(signal: AbortSignal | undefined, work: () => Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      this.unsettled.add(reject);
      void abortable(signal, work)
        .then(resolve, (cause) => reject(this.explain(cause)))
        .finally(() => this.unsettled.delete(reject));
    });
  }

  private expectState(call: string, ...states: MovieWriterState[]): void {
    this.checkUsable();
    if (states.includes(this.current)) return;
    throw new FramepipeError(
      'INVALID_ARGUMENT',
      `${call}() does not suit a MovieWriter that is ${this.current}. A writer makes one movie: with addFrame(), with transcode(), or live once start() has resolved.`,
    );
  }
}

function emptyError(): FramepipeError {
  return new FramepipeError(
    'NO_FRAME',
    'The movie has no frames. Call addFrame(), transcode() or start() before finish(), on a graph that has a picture.',
  );
}
