import { concat, framesIn, silence, slice, type Planes } from '../pcm.js';
import type { ChannelListener, ChannelState } from '../sound-state.js';
import { Resampler } from './resampler.js';
import { Strip, type VoiceMaker } from './strip.js';
import { BLOCK_FRAMES, type RenderSettings } from './voice.js';

/** The channels of a mix that share a rate. They are summed at it, and so are resampled once for all. */
export class Submix {
  private readonly strips = new Map<ChannelListener, Strip>();
  private readonly settings: RenderSettings;
  /** How many of its own frames there are to one of the output's. */
  private readonly step: number;
  private readonly resampler?: Resampler;
  private ready: Planes;
  /** The next of its own frames to sum. */
  private frame: number;

  /** The frames that it is given are the output's. It begins at `frame`. */
  constructor(
    sampleRate: number,
    output: RenderSettings,
    frame: number,
    private readonly voiceFor: VoiceMaker,
  ) {
    this.settings = { ...output, sampleRate };
    this.step = sampleRate / output.sampleRate;
    this.frame = Math.round(frame * this.step);
    this.ready = silence(output.numberOfChannels, 0);
    if (this.step !== 1) this.resampler = new Resampler(this.step, output.numberOfChannels);
  }

  get isEmpty(): boolean {
    return !this.strips.size;
  }

  has(channel: ChannelListener): boolean {
    return this.strips.has(channel);
  }

  /** Channels that are no longer among `channels` fade out. The files of new ones start at `origin`. */
  mark(at: number, origin: number, channels: readonly ChannelState[]): void {
    const { strips, step } = this;
    const frame = Math.round(at * step);
    const gone = new Set(strips.values());
    for (const each of channels) {
      const strip =
        strips.get(each.channel) ??
        new Strip(each, this.settings, this.frame, Math.round(origin * step), this.voiceFor);
      strips.set(each.channel, strip);
      strip.mark(frame, each);
      gone.delete(strip);
    }
    for (const strip of gone) strip.remove(frame);
  }

  /** A block at the output's rate, which is the caller's to keep. */
  async render(): Promise<Planes> {
    while (framesIn(this.ready) < BLOCK_FRAMES) {
      const sum = await this.sum();
      this.ready = concat(this.ready, this.resampler?.push(sum) ?? sum);
    }
    const block = slice(this.ready, 0, BLOCK_FRAMES);
    this.ready = slice(this.ready, BLOCK_FRAMES);
    return block;
  }

  close(): void {
    for (const strip of this.strips.values()) strip.close();
    this.strips.clear();
  }

  private async sum(): Promise<Planes> {
    const sum = silence(this.settings.numberOfChannels, BLOCK_FRAMES);
    const { frame } = this;
    this.frame += BLOCK_FRAMES;
    // In turn, so that rounding is the same in every run. Decoders work ahead by themselves.
    for (const [channel, strip] of [...this.strips]) {
      await strip.addTo(sum, frame);
      if (strip.isOver(frame) && this.strips.delete(channel)) strip.close();
    }
    return sum;
  }
}
