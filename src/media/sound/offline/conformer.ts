import { framesIn, silence, slice, type PcmBlock, type PcmFormat, type Planes } from '../pcm.js';
import { remix } from '../remix.js';
import { Resampler } from './resampler.js';

/**
 * Makes one unbroken stream, of one rate and layout, out of blocks that may have gaps, overlap, or change both at any
 * time, as those of a microphone, a call or a broadcast do.
 */
export class Conformer {
  private resampler?: Resampler;
  private inputRate?: number;
  private hasBegun = false;

  constructor(
    private readonly format: PcmFormat,
    /** The time at which the next block should begin. */
    private end: number,
    /** A block this near to that, in seconds, is joined on. Filling each tiny gap would crackle. */
    private readonly jitter: number,
    /** How many seconds go in for each that comes out. */
    private readonly speed = 1,
  ) {}

  *push({ time, sampleRate, channels }: PcmBlock): Generator<Planes, void> {
    const { numberOfChannels } = this.format;
    const isEmpty = !framesIn(channels);
    // An empty block only marks time.
    const rate = isEmpty ? (this.inputRate ?? sampleRate) : sampleRate;
    if (rate !== this.inputRate) yield* this.changeRate(rate);
    const isJoined = this.hasBegun && !isEmpty && Math.abs(time - this.end) < this.jitter;
    const gap = isJoined ? 0 : Math.round((time - this.end) * rate);
    for (let left = gap; left > 0; left -= rate)
      yield this.convert(silence(numberOfChannels, Math.min(left, rate)));
    this.hasBegun = framesIn(channels) > Math.max(0, -gap);
    if (this.hasBegun) yield this.convert(remix(slice(channels, Math.max(0, -gap)), numberOfChannels));
  }

  /** Gives what it still holds. */
  *flush(): Generator<Planes, void> {
    if (this.resampler) yield this.resampler.flush();
    this.resampler = this.inputRate = undefined;
  }

  private *changeRate(rate: number): Generator<Planes, void> {
    yield* this.flush();
    const step = (rate * this.speed) / this.format.sampleRate;
    this.inputRate = rate;
    if (step !== 1) this.resampler = new Resampler(step, this.format.numberOfChannels);
  }

  private convert(planes: Planes): Planes {
    this.end += framesIn(planes) / this.inputRate!;
    return this.resampler?.push(planes) ?? planes;
  }
}
