import { FramepipeError, show } from '../../base/errors.js';

export const DEFAULT_FRAME_RATE = 30;

/** Not a half, or every other frame of a movie at twice the rate would fall on a boundary and judder. */
const EARLY_SHARE = 0.3;

/** The time of the place that `time` falls in, of `rate` places a second. */
export function onGrid(time: number, rate = 1e6): number {
  return Math.floor(time * rate + EARLY_SHARE) / rate;
}

/** The time for the frame after `last`: the one `wanted`, or one frame later. */
export function timeAfter(
  last: number | undefined,
  wanted: number | undefined,
  frameRate: number | undefined,
): number {
  if (wanted === undefined) return last === undefined ? 0 : last + 1 / (frameRate ?? DEFAULT_FRAME_RATE);
  const time = onGrid(wanted, frameRate);
  if (Number.isFinite(wanted) && time >= 0 && time > (last ?? -1)) return time;
  const bound = last === undefined ? 'from 0' : `and a frame or more after ${last}`;
  throw new FramepipeError(
    'INVALID_ARGUMENT',
    `addFrame's time is ${show(wanted)}. It must be in seconds, ${bound}.`,
  );
}
