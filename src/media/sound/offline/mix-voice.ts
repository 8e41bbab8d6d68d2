import { silence, type Planes } from '../pcm.js';
import type { ChannelState, ClipState, MixState } from '../sound-state.js';
import { ClipVoice } from './clip-voice.js';
import { Limiter } from './limiter.js';
import { Submix } from './submix.js';
import { BLOCK_FRAMES, type Mark, type RenderSettings, type Voice } from './voice.js';

/** At a lower rate, blocks and fades would last too long. */
const LOWEST_SUBMIX_RATE = 32000;

/** It begins at `frame`. A clip's sound before its time 0 begins then too. */
export function voiceFor(state: ClipState | MixState, settings: RenderSettings, frame: number): Voice {
  return state.kind === 'mix'
    ? new MixVoice(settings, frame)
    : new ClipVoice(state.source, settings, frame, Math.max(0, -frame));
}

/** The limited sum of some channels. One that fails falls silent, and the others go on. */
class MixVoice implements Voice {
  private readonly submixes = new Map<number, Submix>();
  private readonly limiter: Limiter;
  /** The limiter looks one block ahead. */
  private ahead?: Planes;
  private isMarked = false;

  constructor(
    private readonly settings: RenderSettings,
    /** The next frame to sum. */
    private frame: number,
  ) {
    this.limiter = new Limiter(settings.sampleRate);
  }

  mark({ frame, origin, state }: Mark): void {
    const { submixes } = this;
    const channels = state?.kind === 'mix' ? state.channels : [];
    const rates = channels.map((channel) => this.rateOf(channel));
    for (const rate of rates)
      if (!submixes.has(rate)) submixes.set(rate, new Submix(rate, this.settings, this.frame, voiceFor));
    for (const [rate, submix] of submixes) {
      // Files start with the output, or else when they are added.
      submix.mark(
        frame,
        this.isMarked ? frame : origin,
        channels.filter((_, index) => rates[index] === rate),
      );
    }
    this.isMarked = true;
  }

  async render(): Promise<Planes> {
    const block = this.ahead ?? (await this.sum());
    this.limiter.limit(block, (this.ahead = await this.sum()));
    return block;
  }

  close(): void {
    for (const submix of this.submixes.values()) submix.close();
    this.submixes.clear();
  }

  private rateOf({ channel, input }: ChannelState): number {
    for (const [rate, submix] of this.submixes) if (submix.has(channel)) return rate;
    const rate = input?.kind === 'clip' ? input.source.format.sampleRate : 0;
    return rate >= LOWEST_SUBMIX_RATE ? rate : this.settings.sampleRate;
  }

  private async sum(): Promise<Planes> {
    let sum: Planes | undefined;
    this.frame += BLOCK_FRAMES;
    for (const [rate, submix] of [...this.submixes]) {
      const block = await submix.render();
      sum?.forEach((total, channel) => add(total, block[channel]!));
      sum ??= block;
      if (submix.isEmpty) this.submixes.delete(rate);
    }
    return sum ?? silence(this.settings.numberOfChannels, BLOCK_FRAMES);
  }
}

function add(sum: Float32Array, samples: Float32Array): void {
  for (let index = 0; index < BLOCK_FRAMES; index++) sum[index]! += samples[index]!;
}
