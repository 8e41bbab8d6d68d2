import {
  concat,
  framesIn,
  looped,
  silence,
  slice,
  type PcmFormat,
  type PcmSource,
  type Planes,
} from '../pcm.js';
import { Conformer } from './conformer.js';

/** More than any container's rounding. */
const JITTER_SECONDS = 0.005;

/** Reads a source onwards from one time, in the output's format. Past the end it gives silence. */
export class PcmReader {
  private readonly stream: AsyncGenerator<Planes, void>;
  private buffered: Planes;
  private frames = 0;
  /** Frames that were skipped before they had been read. */
  private owed = 0;
  private isDrained = false;

  constructor(
    source: PcmSource,
    private readonly format: PcmFormat,
    private readonly from: number,
    readonly speed: number,
    readonly loop: boolean,
  ) {
    this.buffered = silence(format.numberOfChannels, 0);
    this.stream = this.conform(source);
  }

  /** The source's time at the next frame. */
  get time(): number {
    return this.from + (this.frames / this.format.sampleRate) * this.speed;
  }

  /** The next frames, which are not used up. */
  async peek(count: number): Promise<Planes> {
    while (framesIn(this.buffered) < count) {
      const { value, done } = await this.stream.next();
      const planes = value ?? silence(this.buffered.length, this.owed + count - framesIn(this.buffered));
      this.isDrained = !!done;
      const skipped = Math.min(this.owed, framesIn(planes));
      this.owed -= skipped;
      this.buffered = concat(this.buffered, slice(planes, skipped));
    }
    return slice(this.buffered, 0, count);
  }

  /** All that is left, with no silence after it. */
  async *rest(): AsyncGenerator<Planes, void> {
    if (this.isDrained) return;
    yield this.buffered;
    yield* this.stream;
  }

  skip(count: number): void {
    this.frames += count;
    this.owed += Math.max(0, count - framesIn(this.buffered));
    this.buffered = slice(this.buffered, count);
  }

  close(): void {
    this.stream.return().catch(() => undefined);
  }

  private async *conform(source: PcmSource): AsyncGenerator<Planes, void> {
    const { from } = this;
    const conformer = new Conformer(this.format, from, JITTER_SECONDS, this.speed);
    for await (const block of this.loop ? looped(source, from) : source.blocks(from, Infinity))
      for (const planes of conformer.push(block)) yield planes;
    yield* conformer.flush();
  }
}
