import { abortable, type Abortable } from '../../base/abort.js';
import { disposedError, FramepipeError } from '../../base/errors.js';
import { lazy } from '../../base/lazy.js';
import { slowCall } from '../../base/params.js';
import { GraphNode, type Description, type Inputs, type Recipe } from '../../core/index.js';
import type { SoundSource } from '../../media/sound/sound-source.js';
import { tickSteadily } from '../../media/time/ticker.js';
import { whenLoaded } from '../../readback/loading.js';
import { Backlog } from '../frames/backlog.js';
import type { RawSettings } from '../../readback/raw-frames.js';
import { Calls } from './calls.js';
import { onGrid, timeAfter } from './frame-times.js';
import { rawSettingsOf, settingsOf, type MovieWriterOptions, type WriterSettings } from './options.js';
import type { OutputFile } from './output-file.js';
import { closePicture, PictureTaker, type Picture } from './picture-taker.js';
import { RecordingClock } from './recording-clock.js';
import { Repeater } from './repeater.js';
import { soundFor, SoundLog } from './sound-log.js';
import {
  checkTranscode,
  TRANSCODE_OPTIONS,
  writeEach,
  type MovieLike,
  type TranscodeOptions,
} from './transcode.js';

/** How many times a second a live recording looks at its sound, and for a frame to repeat. */
const BEAT_RATE = 50;

/** `writing` is frame by frame. `starting`, `recording` and `paused` are live. */
export type MovieWriterState = 'idle' | 'writing' | 'starting' | 'recording' | 'paused' | 'finished';

/** What a {@link MovieWriter} emits. */
export interface MovieWriterEvents {
  /** A live recording could not go on. `finish()` still gives all that came before. */
  error: [error: FramepipeError];
}

/** A Blob, unless the movie is known to go to a path or a stream. */
export type Written<To> = 0 extends 1 & To ? Blob : To extends undefined ? Blob : undefined;

/** Writes what is piped into it as an MP4 or WebM movie: frame by frame, or live. */
export class MovieWriter<
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- A bare `MovieWriter` holds any writer, and one made with no `to` still gives a Blob.
  To extends MovieWriterOptions['to'] = any,
> extends GraphNode<MovieWriterEvents> {
  private settings: WriterSettings;
  private current: MovieWriterState = 'idle';
  private file?: Promise<OutputFile>;
  private clock?: RecordingClock;
  private sound?: SoundLog | SoundSource;
  private repeater?: Repeater;
  /** Runs while it is recording. */
  private beating?: AbortController;
  private isHolding = false;
  private lastTime?: number;
  private end?: number;
  private droppedFrames = 0;
  private hasFailed = false;
  private flushing?: Promise<void>;
  private result?: Promise<Blob | void>;
  private readonly backlog = new Backlog();
  private readonly pictures = new PictureTaker();
  private readonly calls: Calls;

  constructor(options: MovieWriterOptions & { to?: To } = {}) {
    super('MovieWriter', 1);
    this.settings = settingsOf(options);
    this.calls = new Calls(this.settings.to);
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
  addFrame(time?: number, options: Abortable = {}): Promise<void> {
    return this.calls.run('addFrame', options, () => this.addAfter(undefined, time));
  }

  /** Steps through the frames of `movie`, writes the graph for each with the movie's sound, and finishes. */
  transcode(movie: MovieLike, options: TranscodeOptions = {}): Promise<Written<To>> {
    const failure = new AbortController();
    const writing = slowCall('transcode', TRANSCODE_OPTIONS, options, (values, signal) =>
      this.calls.attempt(signal, async () => {
        this.expectState('transcode', 'idle');
        const job = checkTranscode(movie, values);
        const { audio, frameRate } = this.settings;
        const length = await writeEach(movie, job, failure.signal, {
          loading: () => whenLoaded(this),
          begin: () => (this.sound = soundFor(audio, 'transcode', movie)),
          // A lower `frameRate` than the movie's leaves frames out.
          wants: (time) => onGrid(time, frameRate) !== this.lastTime,
          add: (before, time) => this.calls.attempt(signal, () => this.addAfter(before, time)),
        });
        this.end = onGrid(length, frameRate);
        const written = await this.finish({ signal });
        job.report(1);
        return written;
      }),
    );
    // An abort or a disposal rejects at once, and from then on the movie is its caller's again.
    return writing.catch((error: unknown) => {
      failure.abort();
      throw error;
    });
  }

  /** Records in real time, from the moment this resolves or from the first frame after that. */
  start(options: Abortable = {}): Promise<void> {
    return this.calls.run('start', options, async (signal) => {
      this.expectState('start', 'idle');
      if (!this.context)
        throw new FramepipeError('NO_FRAME', 'Nothing feeds this MovieWriter. Pipe a source into it first.');
      this.current = 'starting';
      this.clock = new RecordingClock();
      this.repeater = new Repeater(this.settings);
      this.sound = soundFor(this.settings.audio, 'live');
      const { sound } = await abortable(signal, () => this.open()).catch((error: unknown) => {
        this.abandon();
        this.clock = undefined;
        if (this.current === 'starting') this.current = 'idle';
        throw error;
      });
      if (this.current !== 'starting') return;
      sound?.listen?.().catch((cause: unknown) => this.fail(cause));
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
    tickSteadily(BEAT_RATE, (this.beating = new AbortController()).signal, () => this.beat());
    this.invalidateStructure();
    this.context?.renderer.deliverFrames();
  }

  /** Completes the movie. After any error, even one from here, it still gives all that was written before. */
  finish(options: Abortable = {}): Promise<Written<To>> {
    return this.calls.run('finish', options, async () => {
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
    this.calls.rejectAll(disposedError(this.name));
    this.abandon();
  }

  /** @internal */
  override get isSink(): boolean {
    return this.current === 'recording';
  }

  /** @internal */
  protected describe([image]: Inputs): Description {
    if (!image || this.current !== 'recording') return { image };
    const settings = rawSettingsOf(this.settings, image.fullSize);
    const output = this.pictures.output(this.context!, image, settings, (take) => {
      if (this.current !== 'recording') return;
      if (this.backlog.isFull) return void this.droppedFrames++;
      this.fixSize(image);
      const reading = take();
      const now = this.clock!.run();
      const time = this.liveTime(now);
      this.noteSound(now);
      const repeats = this.repeater!.before(time);
      if (repeats.length && !this.isHolding) this.hold(repeats, 0);
      this.write(reading, time)
        .finally(() => closePicture(reading))
        .catch((cause: unknown) =>
          reading.then(
            () => this.fail(cause),
            () => this.droppedFrames++,
          ),
        );
    });
    return { image, outputs: [output] };
  }

  /** Draws a frame now, and writes it unless `previous` fails. */
  private async addAfter(previous: Promise<void> | undefined, time: number | undefined): Promise<void> {
    this.expectState('addFrame', 'idle', 'writing');
    const before = this.lastTime;
    const at = timeAfter(before, time, this.settings.frameRate);
    const drawn = this.pictures.take(this, (image) => this.fixSize(image));
    const reading = Promise.all([drawn, previous]).then(([frame]) => frame);
    this.sound ??= soundFor(this.settings.audio, 'frames');
    // Sound keeps to the time that was asked for, as the grid would make it stutter.
    this.noteSound(time ?? at);
    this.current = 'writing';
    // The encoder starts up while the first frame is drawn. If it fails, writing that frame does.
    if (this.settings.size) this.open().catch(() => undefined);
    this.lastTime = at;
    reading.catch(() => this.lastTime === at && (this.lastTime = before));
    await this.write(reading, at).finally(() => closePicture(drawn));
  }

  private noteSound(time: number): void {
    if (this.sound instanceof SoundLog) this.sound.note(time);
  }

  /** Keeps a live recording going while the graph gives no frames. */
  private beat(): void {
    if (!this.clock?.isRunning) return;
    const { time } = this.clock;
    this.noteSound(time);
    if (this.isHolding) return;
    this.isHolding = true;
    this.hold(this.repeater!.until(time), time);
    void this.backlog.drained().then(() => (this.isHolding = false));
  }

  private hold(repeats: readonly number[], soundUntil: number): void {
    this.backlog
      .add([0, 0], Promise.resolve(), async () => (await this.file)?.hold(repeats, soundUntil))
      .catch((cause: unknown) => this.fail(cause));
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
    const { settings, clock, sound, pictures } = this;
    const adapters = this.context?.adapters ?? {};
    // The muxer is loaded only by pages that write a movie.
    return (this.file ??= lazy('writing movies', import('./output-file.js')).then(async ({ OutputFile }) => {
      const supply = { buffers: pictures.buffers, usesCanvas: pictures.wantsCanvas(this.context) };
      const file = await OutputFile.open(settings, adapters, clock, sound, supply);
      pictures.follow(file.picture.input);
      return file;
    }));
  }

  private async write(reading: Promise<Picture>, time: number): Promise<void> {
    await this.backlog.add(this.settings.size ?? [0, 0], reading, async (frame) => {
      this.checkUsable();
      try {
        const file = await this.open();
        await file.add(await this.pictures.suited(frame, this.settings), time);
      } catch (cause) {
        if (!this.clock) this.hasFailed = true;
        throw cause;
      }
    });
  }

  private abandon(): void {
    this.file?.then((file) => file.close()).catch(() => undefined);
    if (this.sound instanceof SoundLog) this.sound.close();
    this.file = this.result = this.sound = undefined;
  }

  private halt(state: MovieWriterState): void {
    this.current = state;
    this.clock?.stop();
    this.beating?.abort();
    this.invalidateStructure();
  }

  /** Tells of a recording's first failure, and pauses it for good. */
  private fail(cause: unknown): void {
    if (this.hasFailed || this.disposed) return;
    this.hasFailed = true;
    if (this.current === 'recording') this.halt('paused');
    const error = this.calls.explain(cause);
    if (!this.emit('error', error)) console.error(error);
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
