import type { FrameSpan } from '../time/playable.js';
import { EXACT, lastAtOrBefore } from '../time/search.js';

/** Matroska rounds to milliseconds, so its frame 17 of 30 begins a little after 17/30. */
const ROUNDING = 6e-4;
/** How long a frame is on show that shares its time with the next, past the frames that are listed. */
const SHORTEST = 1e-3;

/** When each frame of a movie is on show. Past the frames that are listed, it assumes their mean rate. */
export class FrameIndex {
  readonly frameCount: number;
  private readonly period: number;

  /** `times` ascend from 0. They are `complete` if they list every frame. */
  constructor(
    private readonly times: Float64Array,
    readonly duration: number,
    private readonly complete: boolean,
  ) {
    const last = times.at(-1)!;
    this.period = last / (times.length - 1) || duration;
    this.frameCount = complete ? times.length : Math.max(times.length, Math.round(duration / this.period));
  }

  /** A time at which the frame that a caller means by `time` is certainly on show. */
  snap(time: number): number {
    const { times } = this;
    if (!this.lists(time)) return Math.min(time + ROUNDING, this.duration - ROUNDING);
    const index = lastAtOrBefore(this.times, time);
    const meansNext = time - times[index]! > EXACT && (times[index + 1] ?? Infinity) - time < ROUNDING;
    return times[meansNext ? index + 1 : index]!;
  }

  /** A time at which frame `index` is on show. */
  timeOf(index: number): number {
    const clamped = Math.min(Math.max(index, 0), this.frameCount - 1);
    return this.times[clamped] ?? (clamped + 0.5) * this.period;
  }

  /** The frame on show at `time`, going by the list alone. */
  spanAt(time: number): FrameSpan {
    const { period } = this;
    return this.spanOf(!this.lists(time) ? Math.floor(time / period) * period : time, period);
  }

  /** Places a decoded frame. */
  spanOf(time: number, duration: number): FrameSpan {
    if (!this.lists(time)) return { time, end: time + duration, index: Math.round(time / this.period) };
    const index = lastAtOrBefore(this.times, time);
    const end = this.times[index + 1] ?? (this.complete ? this.duration : time + duration);
    return { time: this.times[index]!, end, index };
  }

  /** Places the decoded frame that follows `last`, where its `time` alone cannot. */
  after(last: FrameSpan, time: number, duration: number): FrameSpan {
    const index = last.index + 1;
    if (index < this.times.length) return this.spanOf(this.times[index]!, duration);
    const start = Math.max(time, last.time + SHORTEST);
    return { time: start, end: Math.max(time + duration, start + SHORTEST), index };
  }

  /** Whether the list reaches as far as `time`. */
  lists(time: number): boolean {
    return this.complete || time <= this.times.at(-1)! + EXACT;
  }
}
