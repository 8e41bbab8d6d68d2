import type { Track } from '../packets.js';

/** In seconds: how far a track's time may step back, or outrun the real time that has passed, and not have jumped. */
const [MAX_BACK, MAX_AHEAD] = [0.25, 5];
const LEAST_STEP = 1e-3;

interface TrackTime {
  /** What is added to its own times. */
  offset: number;
  last: number;
  step: number;
  arrivedAt: number;
}

/** Makes a stream's times run on, through wraps, restarts and jumps, with its tracks kept together. */
export class Timeline {
  private readonly tracks = new Map<Track, TrackTime>();

  /** `now` is the real time, in seconds. A recording has none, so its jumps leave no gaps. */
  place(track: Track, time: number, now = 0): number {
    const own = this.tracks.get(track);
    const other = this.tracks.get(track === 'sound' ? 'picture' : 'sound');
    const offset = own ? offsetFor(time, now, own, other) : other ? firstOffset(time, other) : 0;
    const placed = Math.max(time + offset, own ? own.last + LEAST_STEP : -Infinity);
    const step = own && offset === own.offset ? Math.min(placed - own.last, 1) : (own?.step ?? 0.04);
    this.tracks.set(track, { offset, last: placed, step, arrivedAt: now });
    return placed;
  }
}

function offsetFor(time: number, now: number, own: TrackTime, other: TrackTime | undefined): number {
  const waited = now - own.arrivedAt;
  const fits = (offset: number, back = MAX_BACK): boolean =>
    time + offset > own.last - back && time + offset < own.last + waited + MAX_AHEAD;
  if (fits(own.offset)) return own.offset;
  // The other track may have met the same jump first.
  if (other && fits(other.offset, 1)) return other.offset;
  return own.last + Math.max(own.step, waited) - time;
}

/** Some cameras count each track's time from a start of its own. */
function firstOffset(time: number, other: TrackTime): number {
  return Math.abs(time + other.offset - other.last) < 2 * MAX_AHEAD ? other.offset : other.last - time;
}
