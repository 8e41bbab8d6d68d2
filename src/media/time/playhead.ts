import { abortable } from '../../base/abort.js';
import { checkOptions, slowCall } from '../../base/params.js';
import type { FramePosition, FramesOptions } from './playable.js';
import { PlaybackClock } from './playback-clock.js';
import { RANGE, TIME, type PlaybackSettings } from './playback-settings.js';

/** Times this close are the same. */
const EXACT = 1e-6;

/** Each frame is put in place anew, so none can be lost and `exclusive` has nothing to do. */
const FRAMES_OPTIONS = { ...RANGE, exclusive: { type: 'boolean', default: false } } as const;

export interface PlayheadHost {
  readonly duration: number;
  /** How `frames` steps. */
  readonly frameRate: number;
  /** How many seconds after the end playback stops. */
  readonly tail?: number;
  settings(): Pick<PlaybackSettings, 'loop' | 'playbackRate'>;
  /** Plays by a clock, which runs on through the laps of a loop, until `signal` aborts. */
  run(clock: PlaybackClock, signal: AbortSignal): void;
  /** It has been put somewhere else. */
  moved?(): void;
  ended(): void;
  checkUsable(): void;
}

/** The transport of whatever has no frames to decode, and so is at any time as soon as it is asked. */
export class Playhead {
  /** How many `frames` are running. */
  steppers = 0;
  private position = 0;
  private playing?: {
    readonly clock: PlaybackClock;
    readonly stopper: AbortController;
    readonly loop: boolean;
  };

  constructor(private readonly host: PlayheadHost) {}

  get time(): number {
    const { playing, host } = this;
    if (!playing) return this.position;
    const now = Math.max(0, playing.clock.now);
    return playing.loop ? now % host.duration : Math.min(now, host.duration);
  }

  /** Which frame `time` lies in. */
  get index(): number {
    const { duration, frameRate } = this.host;
    return Math.floor(Math.min(this.time + EXACT, Math.max(0, duration - EXACT)) * frameRate);
  }

  get paused(): boolean {
    return !this.playing;
  }

  play(): void {
    const { host } = this;
    host.checkUsable();
    if (this.playing) return;
    const { loop, playbackRate } = host.settings();
    const clock = new PlaybackClock(this.position < host.duration ? this.position : 0, playbackRate);
    const stopper = new AbortController();
    this.playing = { clock, stopper, loop };
    if (!loop && host.duration < Infinity) void this.awaitEnd(clock, stopper.signal);
    host.run(clock, stopper.signal);
  }

  pause(): void {
    const { playing } = this;
    this.position = this.time;
    this.playing = undefined;
    playing?.stopper.abort();
  }

  /** Call when the settings have changed. */
  adjust(): void {
    const { loop, playbackRate } = this.host.settings();
    const { playing } = this;
    if (playing && (playing.loop !== loop || playing.clock.rate !== playbackRate)) this.goTo(this.time);
  }

  seek(time: number, options: unknown): Promise<void> {
    return slowCall('seek', {}, options, () => {
      this.host.checkUsable();
      const limits = [-Infinity, this.host.duration < Infinity ? Infinity : Number.MAX_SAFE_INTEGER] as const;
      checkOptions('seek', { time: { ...TIME, limits } }, { time: time ?? null });
      return Promise.resolve(this.goTo(time));
    });
  }

  /** `after` runs once the loop's body has. */
  async *frames(options: FramesOptions, after?: () => void): AsyncGenerator<FramePosition, void> {
    const { host } = this;
    const { from, to } = await slowCall('frames', FRAMES_OPTIONS, options, (range) => Promise.resolve(range));
    const end = Math.min(to, host.duration);
    if (from >= end) return;
    this.steppers++;
    try {
      let index = Math.floor((Math.max(0, from) + EXACT) * host.frameRate);
      for (; index / host.frameRate < end - EXACT; index++) {
        await abortable(options.signal, () => Promise.resolve());
        host.checkUsable();
        this.pause();
        this.goTo(index / host.frameRate);
        yield { time: index / host.frameRate, index };
        host.checkUsable();
        after?.();
      }
    } finally {
      this.steppers--;
    }
  }

  private goTo(time: number): void {
    const { duration } = this.host;
    const wasPlaying = !!this.playing;
    this.pause();
    // From the very end, playback would start again.
    this.position = Math.min(Math.max(0, time), wasPlaying ? duration - EXACT : duration);
    if (wasPlaying) this.play();
    this.host.moved?.();
  }

  private async awaitEnd(clock: PlaybackClock, signal: AbortSignal): Promise<void> {
    const { host } = this;
    await clock.reach(host.duration + (host.tail ?? 0) * clock.rate, signal);
    if (signal.aborted) return;
    this.pause();
    this.position = host.duration;
    host.ended();
  }
}
