import { abortable, type Abortable } from '../base/abort.js';
import { contextOf, type Context, type Description, type SourceOptions } from '../core/index.js';
import { coded, disposedError, FramepipeError } from '../base/errors.js';
import { lazy } from '../base/lazy.js';
import { checkOptions, slowCall, type ParamSpecs } from '../base/params.js';
import { FrameFeed } from './frames/frame-feed.js';
import { originalPlanes } from './frames/original-planes.js';
import { uploadTargetOf } from './frames/upload-target.js';
import { SOURCE_OPTIONS } from './source-options.js';
import type { FrameInit } from '../media/frames/frame-init.js';
import type { BackendChain } from '../media/movie/backend-chain.js';
import type { PlayableFile } from '../media/movie/backend.js';
import { resizedFrom, shared, type MovieFrame, type SharedFrame } from '../media/movie/movie-frame.js';
import {
  MOVIE_OPTIONS,
  type MovieDecoder,
  type MovieInput,
  type MovieFileOptions,
} from '../media/movie/movie-options.js';
import type { OpenedMovie } from '../media/movie/opened-movie.js';
import { ClipPort } from '../media/sound/clip-port.js';
import { withSoundControls } from '../media/time/controls.js';
import type { FramePosition, FramesOptions, Playable } from '../media/time/playable.js';
import { TIME, type PlaybackSettings } from '../media/time/playback-settings.js';
import { Stepper } from '../media/time/stepper.js';
import { Transport } from '../media/time/transport.js';
import { originals, type Original } from '../readback/originals.js';

export type { FramesOptions, MovieDecoder, MovieInput };

/** For {@link Movie.open}. */
export interface MovieOptions extends SourceOptions, MovieFileOptions {}

/** What a {@link Movie} emits, besides `resize`. */
export interface MovieEvents {
  /** A new frame is in the graph and has not been drawn yet, so a listener can set parameters for that very frame. */
  frame: [position: FramePosition];
  /** Playback reached the end, and `loop` is off. */
  ended: [];
  /** Playback failed, and has paused. With no listener it goes to the context. */
  error: [error: FramepipeError];
  /** The browser wants a gesture before it plays sound. The picture plays on. See `unlockAudio`. */
  soundblocked: [];
}

/** `contextOf` checks it. */
const TIMES = {
  time: TIME,
  count: { type: 'integer', default: 1 },
} as const satisfies ParamSpecs;

/** A video file, or an animated GIF, WebP or APNG: its picture as a source, and its sound. */
export class Movie extends /* @__PURE__ */ withSoundControls(FrameFeed<MovieEvents>) implements Playable {
  /** @internal */
  readonly soundPort: ClipPort;
  private readonly file: PlayableFile;
  private readonly backend: BackendChain;
  private readonly transport: Transport<SharedFrame>;
  private readonly stepper: Stepper;
  private firstInit?: FrameInit;
  /** How many `cue` calls are running. */
  private cues = 0;
  /** Where the transport's frame is: in the graph, waiting for `present`, or given up by `suspend`. */
  private frameState: 'shown' | 'cued' | 'suspended' = 'shown';

  private constructor(
    opened: OpenedMovie,
    context: Context,
    /** @internal Opens its file a second time. */
    readonly reopen: (signal?: AbortSignal) => Promise<Movie>,
  ) {
    super('Movie', { context });
    this.file = opened.file;
    this.soundPort = new ClipPort(this.name, this.file.audio ?? undefined, {
      shown: () => this.transport.shown!,
      loops: () => this.loop,
      isStepping: () => this.stepper.isRunning,
      blocked: () => context.guard(() => this.emit('soundblocked')),
      warn: (error) => context.report(error),
    });
    this.backend = opened.backendFor({
      settings: () => this.playback,
      show: (frame) => this.show(frame),
      sound: this.soundPort,
    });
    this.transport = new Transport<SharedFrame>(this.backend, {
      ended: () => context.guard(() => this.emit('ended')),
      failed: (error) => this.fail(error),
      explain: (cause) =>
        coded(
          cause,
          'DECODE_FAILED',
          `${this.file.name} could not be decoded. Check that the file is whole.`,
        ),
    });
    this.stepper = new Stepper(this.transport, {
      node: this,
      startOf: (time) => this.file.frameIndex.snap(time),
      canDraw: () => context.gpu.device.alive,
      deliver: () => this.deliver(),
    });
  }

  /** Resolves once the first frame is in the graph. */
  static open(source: MovieInput, options: MovieOptions = {}): Promise<Movie> {
    const open = async (settings: MovieFileOptions, signal?: AbortSignal): Promise<Movie> => {
      const context = contextOf(options);
      // The demuxer is loaded only by pages that open a movie.
      const { openMovie } = await lazy('movies', import('../media/movie/open-movie.js'));
      const platform = {
        adapters: context.adapters,
        maxSize: context.gpu.device.maxTextureSize,
        target: uploadTargetOf(context),
      };
      const opened = await openMovie(source, platform, { ...settings, signal });
      const movie = new Movie(opened, context, (later) => open(settings, later));
      await abortable(signal, () => movie.transport.seek(0, signal)).catch((error: unknown) => {
        movie.dispose();
        throw error;
      });
      return movie;
    };
    return slowCall('Movie.open', { ...MOVIE_OPTIONS, ...SOURCE_OPTIONS }, options, open, (late) =>
      late.dispose(),
    );
  }

  /** The one in use. */
  get decoder(): MovieDecoder {
    return this.backend.decoder;
  }

  /** Of the picture, in seconds. */
  get duration(): number {
    return this.file.frameIndex.duration;
  }

  /** Exact, except in a long WebM, Matroska or fragmented file whose rate varies. */
  get frameCount(): number {
    return this.file.frameIndex.frameCount;
  }

  /** The mean, in frames a second. */
  get frameRate(): number {
    return Number((this.frameCount / this.duration).toPrecision(10));
  }

  /** Whether the file has sound. */
  get hasAudio(): boolean {
    return !!this.file.audio;
  }

  /** What it plays, whatever its `volume` and `muted`: one track for its whole life, if it has sound. */
  get audioTrack(): MediaStreamTrack | undefined {
    return this.hasAudio ? this.soundPort.track : undefined;
  }

  /** When the frame on show begins, in seconds. */
  get time(): number {
    return this.transport.shown!.time;
  }

  /** How many frames come before the one on show. */
  get index(): number {
    return this.transport.shown!.index;
  }

  /** True until `play`, and after `pause`, the end or a failure. */
  get paused(): boolean {
    return !this.transport.playing;
  }

  /**
   * Plays on from the frame on show, or from the start once ended. It resolves when playback has begun, or was
   * paused before it could. Later failures are `error` events.
   */
  async play(): Promise<void> {
    this.checkUsable();
    return this.transport.play();
  }

  /** Holds the frame on show. */
  pause(): void {
    this.transport.pause();
  }

  /**
   * Goes to the frame on show at `time`, and plays on if playing. Times outside the movie go to its ends. Of
   * several seeks at once, all settle and the last wins.
   */
  async seek(time: number, options: Abortable = {}): Promise<void> {
    this.checkUsable();
    checkOptions('seek', TIMES, { time: time ?? null });
    this.soundPort.sought = time;
    return slowCall('seek', {}, options, (_, signal) =>
      this.transport.seek(this.file.frameIndex.snap(time), signal),
    );
  }

  /** Pauses, and goes so many frames forwards, or backwards if negative. */
  async step(count = 1): Promise<void> {
    this.checkUsable();
    checkOptions('step', TIMES, { count });
    const { transport } = this;
    const { frameIndex } = this.file;
    transport.pause();
    const index = transport.target === undefined ? this.index : frameIndex.spanAt(transport.target).index;
    return transport.seek(frameIndex.timeOf(index + count));
  }

  /**
   * Pauses, and puts each frame in the graph in turn, as fast as they are asked for. None is dropped: it throws if
   * a seek, a play or another `frames` moves the movie. Targets and writers see each one after the loop's body has run.
   */
  frames(options: FramesOptions = {}): AsyncGenerator<FramePosition, void> {
    return this.stepper.frames(options);
  }

  override dispose(): void {
    if (this.disposed) return;
    super.dispose();
    this.transport.dispose(disposedError(this.name));
    this.soundPort.close();
    this.file.dispose();
  }

  /** @internal */
  override changePlayback(changes: Partial<PlaybackSettings>): void {
    super.changePlayback(changes);
    this.backend.adjust();
  }

  /** @internal */
  override contextRestored(): void {
    if (this.transport.shown && this.frameState !== 'suspended') this.uploadFrame(this.transport.shown);
  }

  /** @internal */
  async cue(time: number): Promise<void> {
    this.pause();
    this.cues++;
    await this.seek(time).finally(() => this.cues--);
  }

  /** @internal */
  present(mayGoUndrawn = true): void {
    if (this.frameState !== 'cued' || this.disposed) return;
    const frame = this.transport.shown!;
    this.frameState = 'shown';
    this.uploadFrame(frame, mayGoUndrawn);
    this.context.guard(() => this.emit('frame', { time: frame.time, index: frame.index }));
  }

  /** @internal */
  suspend(): void {
    const { transport } = this;
    const release = (): Promise<void> => {
      const { time, index, init } = transport.shown!;
      // It lasts no time, so that any seek decodes again.
      transport.hold(shared({ time, end: time, index, init, pixels: new Uint8Array(), close: () => {} }));
      this.frameState = 'suspended';
      this.backend.release();
      this.replace(undefined);
      return Promise.resolve();
    };
    transport.pause();
    // Only disposal rejects it.
    transport.run(release).catch(() => {});
  }

  /** @internal */
  protected override describe(): Description {
    if (this.frameState === 'suspended') {
      const message = `${this.file.name} is in a Timeline that is elsewhere, so it has no frame. Seek it, or open the file twice.`;
      return { error: new FramepipeError('NO_FRAME', message) };
    }
    const description = super.describe();
    if (description.image) originals.set(description.image, this.original);
    return description;
  }

  private readonly original = (): Original | undefined => {
    if (this.frameState !== 'shown' || this.disposed) return;
    const { init, pixels } = this.transport.shown!;
    return originalPlanes({ init: resizedFrom(this.firstInit!, init), pixels });
  };

  private show(frame: MovieFrame): void {
    this.transport.hold(shared(frame));
    this.frameState = 'cued';
    if (!this.cues) this.present(this.stepper.isRunning || !this.firstInit);
  }

  /** The first frame, and one that is stepped to or cued, may go to a writer undrawn. */
  private uploadFrame(frame: SharedFrame, mayGoUndrawn = false): void {
    const { pixels, time } = frame;
    const init = resizedFrom((this.firstInit ??= frame.init), frame.init);
    if (mayGoUndrawn && pixels instanceof Uint8Array)
      this.feedUnread({ init, pixels }, time * 1e6, frame.retain());
    else this.feedDecoded({ init, pixels }, time * 1e6);
  }

  private fail(error: FramepipeError): void {
    this.context.guard(() => this.emit('error', error) || this.context.report(error));
  }
}
