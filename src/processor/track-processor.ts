import { abortable, type Abortable } from '../base/abort.js';
import { DisposableEmitter } from '../base/disposable.js';
import { argumentError, coded, FramepipeError, show } from '../base/errors.js';
import { checkOptions, optional, slowCall, type Params, type ParamSpecs } from '../base/params.js';
import { contextOf, type SourceOptions } from '../core/index.js';
import { isVideoFrame } from '../media/frames/drawables.js';
import { SOURCE_OPTIONS } from '../sources/source-options.js';
import { EffectGraph, type BuildGraph, type ProcessorStats } from './effect-graph.js';
import type { Engine } from './engine.js';
import { PageEngine, type InputFrame } from './page-engine.js';
import { WorkerEngine } from './worker-engine.js';

/** For {@link createTrackProcessor}. `context` is that of the graph on the page. */
export interface TrackProcessorOptions<Effect> extends SourceOptions {
  /** The first effect, if `build` gives a function. For a worker, effects must be plain data. */
  effect?: Effect;
  /** Starts a module that calls {@link serveTrackProcessor}. The graph runs there if it can, and otherwise on the page. */
  worker?: () => Worker;
}

/** What a {@link TrackProcessor} emits. */
export interface TrackProcessorEvents {
  /** A model, the camera's frames or the worker failed. With no listener it goes to `console.error`. */
  error: [error: FramepipeError];
}

/** What {@link TrackProcessor.check} found. */
export type ProcessorSupport =
  | { readonly available: true; readonly thread: 'page' | 'worker' }
  | { readonly available: false; readonly reason: string; readonly error: FramepipeError };

const OPTIONS = {
  ...SOURCE_OPTIONS,
  effect: { type: 'custom', default: undefined, expected: 'a value', check: (value) => [value] },
  worker: optional(
    'a function that gives a Worker',
    (value): value is () => Worker => typeof value === 'function',
  ),
} as const satisfies ParamSpecs;

/** From a processor's first use until it is stopped. */
interface Session<Effect> {
  readonly life: AbortController;
  readonly engine: Promise<Engine<Effect>>;
  /** Settles when the latest effect is in place. Missing if that failed, so that the next call tries again. */
  ready?: Promise<void>;
  /** Whether one has been asked for. */
  hasEffect?: boolean;
}

/** A graph between two video tracks. It is also a LiveKit `TrackProcessor` and a Twilio `VideoProcessor`. */
export class TrackProcessor<Effect = undefined> extends DisposableEmitter<TrackProcessorEvents> {
  /** The track that it sends, from `start` until `stop`. Changes of camera and of effect keep it. */
  processedTrack?: MediaStreamTrack;
  private effect: Effect;
  private session?: Session<Effect>;
  private isForTwilio = false;
  private lastFailure?: string;

  /** @internal */
  constructor(
    private readonly build: BuildGraph<Effect>,
    private readonly settings: Params<typeof OPTIONS>,
  ) {
    super('TrackProcessor');
    this.effect = settings.effect?.[0] as Effect;
  }

  /**
   * Takes its frames from `track`, which stays the caller's, and gives the track to send. Call it again to change
   * camera. It does not wait for a model, until which the whole picture counts as background.
   */
  start(track: MediaStreamTrack, options: Abortable = {}): Promise<MediaStreamTrack> {
    return this.call('start', options, (engine, signal) => {
      const { kind, readyState } = Object(track) as Partial<MediaStreamTrack>;
      if (kind !== 'video' || readyState !== 'live')
        throw argumentError(`start was given ${show(track)}. Pass a video track that has not ended.`);
      if (!signal?.aborted) this.processedTrack = engine.process(track);
      return this.processedTrack!;
    });
  }

  /** Ends the track, and frees the worker and every node that the camera feeds. It can be started again. */
  stop(): void {
    this.session?.life.abort();
    this.session = this.processedTrack = undefined;
  }

  /** Nothing is sent from this call until the effect is in place, nor after it fails: the last one may show the room. */
  setEffect(effect: Effect, options: Abortable = {}): Promise<void> {
    return slowCall('setEffect', {}, options, async () => {
      this.effect = effect;
      await this.applyEffect(this.open());
    });
  }

  /** Builds the graph and loads its models, even those that the current effect does without. It needs no track. */
  preload(options: Abortable = {}): Promise<void> {
    return this.call('preload', options, (engine) => engine.preload());
  }

  /** Preloads, and says whether it will run here, and where. It never rejects. */
  async check(): Promise<ProcessorSupport> {
    try {
      await this.preload();
      return { available: true, thread: (await this.stats()).thread };
    } catch (cause) {
      const error = coded(cause, 'UNSUPPORTED', 'The processor cannot run here. Send no effect.');
      return { available: false, reason: error.message, error };
    }
  }

  /** Its counts and timings. */
  stats(options: Abortable = {}): Promise<ProcessorStats> {
    return slowCall('stats', {}, options, async () => {
      const { engine, life } = this.open();
      return abortable(life.signal, async () => (await engine).stats());
    });
  }

  /** For LiveKit: `start`. */
  async init(options: { readonly track: MediaStreamTrack }): Promise<void> {
    await this.start(options?.track);
  }

  /** For LiveKit: `start`, with another camera. */
  restart(options: { readonly track: MediaStreamTrack }): Promise<void> {
    return this.init(options);
  }

  /** For LiveKit: `stop`. */
  destroy(): Promise<void> {
    this.stop();
    return Promise.resolve();
  }

  /** For Twilio, whose frames all come through the page. It never rejects, since Twilio would send no more. */
  async processFrame(input: InputFrame, output: HTMLCanvasElement): Promise<void> {
    if (!this.isForTwilio && this.settings.worker) this.stop();
    this.isForTwilio = true;
    try {
      const session = this.open();
      if (!session.hasEffect) this.applyEffect(session).catch(this.reportOnce);
      await ((await session.engine) as PageEngine<Effect>).processFrame(input, output);
    } catch (cause) {
      this.reportOnce(coded(cause, 'INVALID_FRAME', 'A frame could not be processed. Check its kind.'));
    } finally {
      // Twilio leaves that to its processor.
      if (isVideoFrame(input)) input.close();
    }
  }

  /** Stops it for good. */
  dispose(): void {
    this.stop();
    this.isDisposed = true;
    this.removeAllListeners();
  }

  private call<T>(
    name: string,
    options: Abortable,
    work: (engine: Engine<Effect>, signal: AbortSignal | undefined) => T | Promise<T>,
  ): Promise<T> {
    return slowCall(name, {}, options, async (_, signal) => {
      const session = this.open();
      await (session.ready ?? this.applyEffect(session));
      const engine = await session.engine;
      return abortable(session.life.signal, async () => work(engine, signal));
    });
  }

  private open(): Session<Effect> {
    this.checkUsable();
    if (this.session) return this.session;
    const life = new AbortController();
    return (this.session = { life, engine: this.openEngine(life.signal) });
  }

  private applyEffect(session: Session<Effect>): Promise<void> {
    const { effect } = this;
    const ready = abortable(session.life.signal, async () => (await session.engine).setEffect(effect));
    ready.catch(() => session.ready === ready && (session.ready = undefined));
    session.hasEffect = true;
    return (session.ready = ready);
  }

  private async openEngine(signal: AbortSignal): Promise<Engine<Effect>> {
    const { worker } = this.settings;
    const inWorker =
      worker && !this.isForTwilio && (await WorkerEngine.open<Effect>(worker, this.report, signal));
    const engine =
      inWorker || new PageEngine(new EffectGraph(this.build, contextOf(this.settings), this.report));
    signal.addEventListener('abort', () => engine.dispose());
    if (!signal.aborted) return engine;
    engine.dispose();
    throw new FramepipeError('ABORTED', 'The processor was stopped as it started. Start it again.');
  }

  private readonly report = (error: FramepipeError): void => {
    if (!this.emit('error', error)) console.error(error);
  };

  private readonly reportOnce = (error: FramepipeError): void => {
    if (error.message === this.lastFailure || error.code === 'ABORTED' || this.disposed) return;
    this.lastFailure = error.message;
    this.report(error);
  };
}

/** Makes a processor from a function that makes its graph. Nothing is built until its first use. */
export function createTrackProcessor<Effect = undefined>(
  build: BuildGraph<Effect>,
  options: TrackProcessorOptions<Effect> = {},
): TrackProcessor<Effect> {
  if (typeof build !== 'function')
    throw argumentError(
      `createTrackProcessor was given ${show(build)}. Pass a function from the camera to the node to send.`,
    );
  return new TrackProcessor(build, checkOptions('createTrackProcessor', OPTIONS, options));
}
