import { onGrid } from './frame-times.js';
import type { WriterSettings } from './options.js';

/** With no `frameRate`, a stream gets this many frames a second of a picture that does not change. */
const STILL_RATE = 2;
/** After a longer stall than this many seconds, as when a computer has slept, only the end is filled. */
const MAX_FILL_SECONDS = 1;

/** Says at which times a live recording must repeat its last frame, so that its output keeps coming. */
export class Repeater {
  private readonly rate?: number;
  /** When the newest frame begins. */
  private last?: number;

  constructor(private readonly settings: WriterSettings) {
    const { frameRate, to } = settings;
    this.rate = frameRate ?? (typeof to === 'object' && !('seek' in to) ? STILL_RATE : undefined);
  }

  /** The repeats that come before a new frame. */
  before(time: number): number[] {
    const times = this.settings.frameRate ? this.until(time).filter((each) => each < time) : [];
    this.last = time;
    return times;
  }

  /** The repeats that are due by `time`. A new frame at the time of the last takes its place. */
  until(time: number): number[] {
    const { rate, last } = this;
    const times: number[] = [];
    if (!rate || last === undefined) return times;
    const end = this.settings.frameRate ? onGrid(time, rate) : Math.floor(time * rate) / rate;
    const first = Math.ceil(Math.max(last + 1 / rate, end - MAX_FILL_SECONDS) * rate - 1e-6);
    for (let place = first; place / rate <= end; place++) times.push((this.last = place / rate));
    return times;
  }
}
