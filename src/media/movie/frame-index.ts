import type { FrameSpan } from '../time/playable.js';

/** Times this close are the same. WebCodecs rounds to microseconds. */
const EXACT = 2e-6;
/** Matroska rounds to milliseconds, so its frame 17 of 30 begins a little after 17/30. */
const ROUNDING = 6e-4;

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
    if (this.isBeyond(time)) return Math.min(time + ROUNDING, this.duration - ROUNDING);
    const index = this.lastBefore(time);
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
    return this.spanOf(this.isBeyond(time) ? Math.floor(time / period) * period : time, period);
  }

  /** Places a decoded frame. */
  spanOf(time: number, duration: number): FrameSpan {
    if (this.isBeyond(time)) return { time, end: time + duration, index: Math.round(time / this.period) };
    const index = this.lastBefore(time);
    const end = this.times[index + 1] ?? (this.complete ? this.duration : time + duration);
    return { time: this.times[index]!, end, index };
  }

  private isBeyond(time: number): boolean {
    return !this.complete && time > this.times.at(-1)! + EXACT;
  }

  private lastBefore(time: number): number {
    let [low, high] = [0, this.times.length - 1];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if (this.times[middle]! <= time + EXACT) low = middle;
      else high = middle - 1;
    }
    return low;
  }
}
