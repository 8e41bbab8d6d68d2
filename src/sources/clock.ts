import type { Abortable } from '../base/abort.js';
import { contextLostError } from '../base/errors.js';
import type { Size } from '../base/geometry.js';
import { checkOptions, type ParamSpecs } from '../base/params.js';
import { isHidden } from '../base/tasks.js';
import { postOrder } from '../base/traverse.js';
import {
  contextOf,
  createStage,
  GENERATOR_SIZE,
  GraphNode,
  inputsOf,
  stored,
  Version,
  versionOf,
  type Context,
  type Description,
  type Inputs,
  type Recipe,
  type SourceOptions,
} from '../core/index.js';
import { withPlaybackControls } from '../media/time/controls.js';
import type { FramePosition, FramesOptions, Playable } from '../media/time/playable.js';
import type { PlaybackClock } from '../media/time/playback-clock.js';
import type { PlaybackSettings } from '../media/time/playback-settings.js';
import { Playhead } from '../media/time/playhead.js';
import { tickWhileHidden } from '../media/time/ticker.js';

/** For a {@link Clock}. */
export interface ClockOptions extends SourceOptions {
  /** Ticks a second. Default 30. */
  frameRate?: number;
  /** In seconds. By default it never ends. */
  duration?: number;
  /** Of the clear picture that it gives while it has no input. Default 256×256. */
  size?: Size;
}

/** What a {@link Clock} emits. */
export interface ClockEvents {
  /** A new frame is in the graph and has not been drawn yet, so a listener can set parameters for that very frame. */
  frame: [position: FramePosition];
  /** It reached its `duration`, and `loop` is off. */
  ended: [];
}

const OPTIONS = {
  frameRate: { type: 'number', default: 30, limits: [0.01, 240] },
  duration: { type: 'number', default: Infinity, limits: [1e-3, Infinity] },
  size: { type: 'size', default: GENERATOR_SIZE },
} as const satisfies ParamSpecs;

/** Gives time to what lies below it: its input, or a clear picture, as a new frame at each tick. It has a movie's transport. */
export class Clock extends /* @__PURE__ */ withPlaybackControls(GraphNode<ClockEvents>) implements Playable {
  /** @internal */
  static readonly presetKind = 'Clock';
  /** Ticks a second. */
  readonly frameRate: number;
  /** In seconds, or Infinity. */
  readonly duration: number;
  /** @internal */
  readonly size: Size;
  private readonly playhead: Playhead;
  private readonly version = new Version();
  /** One clear pixel that is new at each tick. Reading it is what makes a picture live. */
  private readonly tick: Recipe;
  private shown = 0;

  constructor(options: ClockOptions = {}) {
    const { context, ...rest } = Object(options) as ClockOptions;
    const { frameRate, duration, size } = checkOptions('Clock', OPTIONS, rest);
    super('Clock', 1, contextOf({ context }));
    this.frameRate = frameRate;
    this.duration = duration;
    this.size = size;
    this.version.markFrame(0);
    this.tick = clearPixel(this.version, this);
    this.playhead = new Playhead({
      duration,
      frameRate,
      settings: () => this.playback,
      run: (clock, signal) => void this.run(clock, signal),
      moved: () => this.show(),
      ended: () => {
        this.show();
        this.context.guard(() => this.emit('ended'));
      },
      checkUsable: () => this.checkUsable(),
    });
    this.context.renderer.updaters.add(this.restamp);
  }

  override get context(): Context {
    return super.context!;
  }

  /** When the frame on show begins, in seconds. */
  get time(): number {
    return this.shown / this.frameRate;
  }

  /** How many frames come before the one on show. */
  get index(): number {
    return this.shown;
  }

  /** True until `play`, and after `pause` or the end. */
  get paused(): boolean {
    return this.playhead.paused;
  }

  /** Ticks in real time, in a hidden tab too. Ticks that come too late are left out. */
  play(): Promise<void> {
    return new Promise((resolve) => resolve(this.playhead.play()));
  }

  /** Holds the frame on show. */
  pause(): void {
    this.playhead.pause();
  }

  /** Goes to the frame on show at `time`, and plays on if playing. */
  seek(time: number, options: Abortable = {}): Promise<void> {
    return this.playhead.seek(time, options);
  }

  /** Pauses, and ticks as fast as frames are asked for. Targets and writers see each after the loop's body has run. */
  frames(options: FramesOptions = {}): AsyncGenerator<FramePosition, void> {
    return this.playhead.frames(options, () => {
      if (!this.context.gpu.device.alive) throw contextLostError();
      this.deliver();
    });
  }

  override dispose(): void {
    this.pause();
    this.context.renderer.updaters.delete(this.restamp);
    super.dispose();
  }

  /** @internal */
  protected describe([image]: Inputs): Description {
    const { name, tick, size } = this;
    if (image) return { image: createStage({ name, inputs: { image, tick } }) };
    // An input that has no frame yet is waited for.
    return this.inputs[0] ? {} : { image: createStage({ name, inputs: { tick }, size, fullSize: size }) };
  }

  /** @internal */
  override changePlayback(changes: Partial<PlaybackSettings>): void {
    super.changePlayback(changes);
    this.playhead.adjust();
  }

  private async run(clock: PlaybackClock, signal: AbortSignal): Promise<void> {
    const { frameRate } = this;
    // Twice as often, so that no tick falls between two of the worker's.
    tickWhileHidden(Math.min(2 * frameRate * clock.rate, 240), signal, () => this.show());
    while (!signal.aborted) {
      // A timer may fire a millisecond early, and is never set for less than one.
      await clock.reach((Math.floor(clock.now * frameRate) + 1) / frameRate + 2e-3 * clock.rate, signal);
      if (!signal.aborted) this.show();
    }
  }

  private show(): void {
    const { index } = this.playhead;
    if (index === this.shown) return;
    const { context } = this;
    this.deliver();
    this.shown = index;
    this.version.markFrame(this.time);
    context.renderer.schedule();
    context.guard(() => this.emit('frame', { time: this.time, index }));
    // The timer that would do this is throttled in a hidden tab.
    if (isHidden() && !this.paused) this.deliver();
  }

  private deliver(): void {
    const { renderer } = this.context;
    if (this.version.frameAt > renderer.deliveredAt) renderer.deliverFrames();
  }

  /** The newest frame gives a picture its time, so one from a moving input is given ours. */
  private readonly restamp = (): void => {
    const image = this.inputs[0]?.resolve().image;
    const isNewer = (recipe: Recipe): boolean => versionOf(recipe).frameAt > this.version.frameAt;
    if (image && postOrder([image], inputsOf).some(isNewer)) this.version.markFrame(this.time);
  };
}

function clearPixel(version: Version, origin: object): Recipe {
  const data = new Uint8Array(4);
  return stored({
    name: 'tick',
    size: [1, 1],
    content: 'premultiplied',
    provider: {
      version,
      origin,
      unowned: true,
      fetch: ({ size }, cache) => cache.upload(size, 'rgba8', { data }),
    },
  });
}
