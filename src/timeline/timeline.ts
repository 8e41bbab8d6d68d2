import type { Abortable } from '../base/abort.js';
import { coded, disposedError, FramepipeError } from '../base/errors.js';
import type { Color } from '../base/geometry.js';
import { checkOptions, slowCall, withChanges, type Params, type ParamSpecs } from '../base/params.js';
import {
  Source,
  versionOf,
  type BaseNode,
  type Description,
  type GraphNode,
  type Inputs,
  type SourceOptions,
} from '../core/index.js';
import type { ClipPort } from '../media/sound/clip-port.js';
import { withSoundControls } from '../media/time/controls.js';
import type { FramePosition, FramesOptions, Playable } from '../media/time/playable.js';
import { TIME, type PlaybackSettings } from '../media/time/playback-settings.js';
import { EXACT } from '../media/time/search.js';
import { Stepper } from '../media/time/stepper.js';
import { Transport } from '../media/time/transport.js';
import { loading } from '../readback/loading.js';
import { originals } from '../readback/originals.js';
import { SIDE, sizeFrom } from '../scene/specs.js';
import type { MovieEvents } from '../sources/movie.js';
import { ClipList } from './clip-list.js';
import { MAX_SECONDS, type ClipOptions, type ClipSource } from './clip-options.js';
import type { Clip } from './clip.js';
import { Compositor } from './compositor.js';
import { upcomingCues } from './moment.js';
import { Players } from './players.js';
import { TimelineBackend, type TimelineFrame } from './timeline-backend.js';
import { TimelinePort, TimelineSound } from './timeline-sound.js';

const PARAMS = {
  width: SIDE,
  height: SIDE,
  frameRate: { type: 'number', default: 30, limits: [0.01, 240] },
  duration: { type: 'number', default: undefined, limits: [1e-3, MAX_SECONDS] },
  background: { type: 'color', default: [0, 0, 0] },
} as const satisfies ParamSpecs;

const TIMES = { time: TIME, count: { type: 'integer', default: 1 } } as const satisfies ParamSpecs;

/** For a {@link Timeline} and its `set`. */
export interface TimelineOptions extends SourceOptions {
  width: number;
  height: number;
  /** Default 30. */
  frameRate?: number;
  /** In seconds. Default: until its last clip ends. */
  duration?: number;
  /** Default black. */
  background?: Color;
}

/** What a {@link Timeline} emits: a movie's events. */
export type TimelineEvents = MovieEvents;

/** An edit: clips of movies, stills, text and sounds, each at its time. It is a node with a movie's transport. */
export class Timeline extends /* @__PURE__ */ withSoundControls(Source<TimelineEvents>) implements Playable {
  /** @internal */
  static readonly presetKind = 'Timeline';
  /** @internal */
  readonly soundPort: ClipPort;
  private values: Params<typeof PARAMS>;
  private readonly stepper: Stepper;
  private readonly list: ClipList;
  private readonly players = new Players();
  private readonly compositor: Compositor;
  private readonly backend: TimelineBackend;
  private readonly transport: Transport<TimelineFrame>;
  /** The frame in the graph. The transport's is ahead of it while another timeline has this one cued. */
  private presented: TimelineFrame;
  private cues = 0;
  private isSuspended = false;
  private isRefreshDue = false;

  constructor(options: TimelineOptions) {
    const { context: given, ...rest } = Object(options) as TimelineOptions;
    const values = checkOptions('Timeline', PARAMS, rest);
    const size = sizeFrom('Timeline', values);
    super('Timeline', { context: given });
    const { context } = this;
    this.values = values;
    this.compositor = new Compositor(context, size, values.background);
    this.list = new ClipList({
      node: this,
      added: ({ players, effectPlayers }) => this.players.adopt([...players, ...effectPlayers]),
      changed: (isLook) => (isLook ? this.restyle() : this.refresh()),
    });
    const sound = new TimelineSound(() => ({ cuts: this.list.cuts, duration: this.duration }));
    this.soundPort = new TimelinePort(this.name, sound, {
      shown: () => this.presented,
      loops: () => this.loop,
      isStepping: () => this.stepper.isRunning,
      blocked: () => context.guard(() => this.emit('soundblocked')),
      warn: (error) => context.report(error),
    });
    this.backend = new TimelineBackend(this.list, this.players, {
      node: this,
      settings: () => this.playback,
      show: (frame) => {
        this.transport.hold(frame);
        if (!this.cues) this.present();
      },
      deliver: () => this.deliver(),
    });
    this.transport = new Transport(this.backend, {
      ended: () => context.guard(() => this.emit('ended')),
      failed: (error) => this.fail(error),
      explain: (cause) => coded(cause, 'DECODE_FAILED', 'A clip could not be shown. Check its source.'),
    });
    this.stepper = new Stepper(this.transport, {
      node: this,
      startOf: (time) => this.backend.indexAt(time) / this.frameRate,
      canDraw: () => context.gpu.device.alive,
      deliver: () => this.deliver(),
    });
    this.transport.hold((this.presented = this.backend.frameAt(0)));
    super.connect(this.compositor.output, this.inputs.push(undefined) - 1);
    this.resize(size);
  }

  /** Frozen: change them with `set`. */
  get params(): Params<typeof PARAMS> {
    return this.values;
  }

  /** From back to front, unless their `order` says otherwise. */
  get clips(): Clip[] {
    return [...this.list.clips];
  }

  /** In frames a second. */
  get frameRate(): number {
    return this.values.frameRate;
  }

  get frameCount(): number {
    return Math.max(0, Math.ceil(((this.values.duration ?? this.list.end) - EXACT) * this.frameRate));
  }

  /** In seconds, and a whole number of frames. */
  get duration(): number {
    return this.frameCount / this.frameRate;
  }

  /** When the frame on show begins, in seconds. */
  get time(): number {
    return this.presented.time;
  }

  /** How many frames come before the one on show. */
  get index(): number {
    return this.presented.index;
  }

  /** True until `play`, and after `pause`, the end or a failure. */
  get paused(): boolean {
    return !this.transport.playing;
  }

  /** Whether any clip has sound. */
  get hasAudio(): boolean {
    return !!this.soundPort.describe();
  }

  /** What it plays, whatever its `volume` and `muted`: one track for its whole life, once it has sound. */
  get audioTrack(): MediaStreamTrack | undefined {
    return this.hasAudio ? this.soundPort.track : undefined;
  }

  /** Puts a source in front of the clips so far. From now on the timeline drives the movies above it. */
  add(source: ClipSource, options: ClipOptions = {}): Clip {
    return this.list.add(source, options);
  }

  /** Changes some settings, or throws and changes none. */
  set(changes: Partial<Omit<TimelineOptions, 'context'>>): this {
    this.checkUsable();
    const values = withChanges('Timeline', PARAMS, this.values, changes, 'INVALID_ARGUMENT');
    const size = sizeFrom('Timeline', values);
    this.values = values;
    this.compositor.set(size, values.background);
    this.restyle();
    this.refresh();
    this.resize(size);
    return this;
  }

  /** Plays on from the frame on show, or from the start once ended. Later failures are `error` events. */
  async play(): Promise<void> {
    this.checkUsable();
    return this.transport.play();
  }

  /** Holds the frame on show. */
  pause(): void {
    this.transport.pause();
  }

  /** Goes to the frame on show at `time`, and plays on if playing. Of several seeks at once, all settle and the last wins. */
  seek(time: number, options: Abortable = {}): Promise<void> {
    return slowCall('seek', {}, options, async (_, signal) => {
      this.checkUsable();
      checkOptions('seek', TIMES, { time: time ?? null });
      return this.transport.seek(this.backend.indexAt(time) / this.frameRate, signal);
    });
  }

  /** Pauses, and goes so many frames forwards, or backwards if negative. */
  async step(count = 1): Promise<void> {
    checkOptions('step', TIMES, { count });
    this.pause();
    return this.seek((this.transport.target ?? this.time) + count / this.frameRate);
  }

  /** Pauses, and puts each frame in the graph in turn, as a movie's `frames` does. */
  frames(options: FramesOptions = {}): AsyncGenerator<FramePosition, void> {
    return this.stepper.frames(options);
  }

  /** Its clips' sources live on. */
  override dispose(): void {
    if (this.disposed) return;
    super.dispose();
    loading.delete(this);
    this.transport.dispose(disposedError(this.name));
    this.soundPort.close();
    this.compositor.dispose();
  }

  /** @internal */
  override changePlayback(changes: Partial<PlaybackSettings>): void {
    const { loop, playbackRate } = this;
    super.changePlayback(changes);
    if (!this.paused && (loop !== this.loop || playbackRate !== this.playbackRate)) this.refresh();
  }

  /** @internal Piping a node in adds it as a clip. */
  override connect(source: BaseNode): void {
    this.add(source as GraphNode);
  }

  /** @internal Its movies may be cued to the frame after. */
  override contextRestored(): void {
    this.refresh();
  }

  /** @internal */
  async cue(time: number): Promise<void> {
    this.pause();
    this.isSuspended = false;
    this.cues++;
    await this.seek(time).finally(() => this.cues--);
  }

  /** @internal All its movies, layers and keyframes change in one step. */
  present(): void {
    const frame = this.transport.shown!;
    if (frame === this.presented || this.disposed) return;
    const { time, index, moment } = frame;
    this.deliver();
    this.presented = frame;
    this.isSuspended = false;
    this.players.present(moment.cues);
    this.compositor.show(moment, this.duration);
    this.players.settle(moment.cues, upcomingCues(time, this.list.cuts));
    if (this.description?.image) versionOf(this.description.image).markFrame(time);
    if (!this.isRefreshDue) loading.delete(this);
    this.context.renderer.schedule();
    this.context.guard(() => this.emit('frame', { time, index }));
  }

  /** @internal */
  suspend(): void {
    this.isSuspended = true;
    this.pause();
    const release = (): Promise<void> => {
      const { time } = this.presented;
      // It lasts no time, so that any seek makes the frame again.
      this.presented = { ...this.presented, end: time, moment: { time, shots: [], cues: new Map() } };
      this.transport.hold(this.presented);
      this.compositor.clear();
      return Promise.resolve(this.players.settle(new Map(), new Map()));
    };
    // Only disposal rejects it.
    this.transport.run(release).catch(() => {});
  }

  /** @internal What lies below it goes by the timeline's time, and not by that of a clip's movie. */
  protected describe([image]: Inputs): Description {
    if (!image) return {};
    versionOf(image).markFrame(this.time);
    originals.set(image, this.compositor.original);
    return { image };
  }

  private deliver(): void {
    const { renderer } = this.context;
    const image = this.description?.image;
    if (image && versionOf(image).frameAt > renderer.deliveredAt) renderer.deliverFrames();
  }

  private restyle(): void {
    if (!this.isRefreshDue) this.compositor.show(this.presented.moment, this.duration);
  }

  /** Makes the frame on show again, once for any number of edits. Captures wait for it, and fail if it does. */
  private refresh(): void {
    if (this.isRefreshDue || this.disposed) return;
    this.isRefreshDue = true;
    const done = this.transport.run(async () => {
      this.isRefreshDue = false;
      if (!this.isSuspended) await this.backend.cue(this.transport.shown!.time);
      if (!this.isRefreshDue) loading.delete(this);
    });
    loading.set(this, done);
    done.catch((error: FramepipeError) => this.disposed || this.fail(error));
  }

  private fail(error: FramepipeError): void {
    this.context.guard(() => this.emit('error', error) || this.context.report(error));
  }
}
