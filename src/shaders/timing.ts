import type { BuildTools, Uniform, Version } from '../core/index.js';
import type { History } from '../filters/temporal/history.js';

/** The parameter of every imported shader that reads the time. */
export const TIME = { type: 'number', default: undefined, range: [0, 60], unit: 'seconds' } as const;

/** Uniforms that say when a frame is. */
export interface Timing {
  readonly time: Uniform;
  /** Seconds since the frame before, or 0. */
  readonly delta: Uniform;
  readonly rate: Uniform;
  readonly index: Uniform;
}

interface Count {
  index: number;
  delta: number;
  frameAt: number;
  time: number;
}

/** For each filter, whose history buffers outlive its builds. */
const counts = new WeakMap<object, Count>();

/**
 * Time is that of the newest frame above the filter, unless it is `fixed`. Frames are counted as they are drawn,
 * and from 0 again whenever one of `histories` is empty, so that a shader knows to fill it.
 */
export function timingOf(
  tools: BuildTools,
  fixed: number | undefined,
  histories: readonly History[],
): Timing {
  const { buffers } = tools.histories;
  const count = counts.get(buffers) ?? { index: 0, delta: 0, frameAt: 0, time: 0 };
  counts.set(buffers, count);

  function countTo(frame: object): Count {
    const { frameAt, time } = frame as Version;
    if (frameAt > count.frameAt) {
      if (count.frameAt)
        Object.assign(count, { index: count.index + 1, delta: Math.max(time - count.time, 0) });
      Object.assign(count, { frameAt, time });
    }
    if (histories.some(({ filled }) => !filled)) count.index = count.delta = 0;
    return count;
  }

  return {
    time: fixed ?? (({ time }) => time),
    delta: (frame) => countTo(frame).delta,
    rate: (frame) => 1 / (countTo(frame).delta || 1 / 60),
    index: (frame) => countTo(frame).index,
  };
}

/** The year, the month, the day and the seconds since midnight, by the local clock. */
export function dateFrom(january: 0 | 1): Uniform[] {
  return [
    () => new Date().getFullYear(),
    () => new Date().getMonth() + january,
    () => new Date().getDate(),
    () => (Date.now() - new Date().setHours(0, 0, 0, 0)) / 1000,
  ];
}
