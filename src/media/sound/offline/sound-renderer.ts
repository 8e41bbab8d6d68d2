import { framesIn, slice, type PcmBlock, type Planes } from '../pcm.js';
import type { ClipState, MixState, SoundState } from '../sound-state.js';
import { ClipVoice } from './clip-voice.js';
import { voiceFor } from './mix-voice.js';
import type { PcmReader } from './pcm-reader.js';
import { BLOCK_FRAMES, type RenderSettings, type Voice } from './voice.js';

/** Makes a source's sound as a stream of blocks, from notes of how that source stood. Times are the output's. */
export class SoundRenderer {
  private readonly voice: Voice;
  private frame: number;

  /** It begins `lead` seconds before time 0. */
  constructor(
    first: ClipState | MixState,
    private readonly settings: RenderSettings,
    lead = 0,
  ) {
    this.frame = -this.frameAt(lead);
    this.voice = voiceFor(first, settings, this.frame);
  }

  /** Where the next block begins. */
  get time(): number {
    return this.frame / this.settings.sampleRate;
  }

  /** What is left of a clip that is still sounding. */
  get remainder(): PcmReader | undefined {
    return this.voice instanceof ClipVoice ? this.voice.running : undefined;
  }

  /** From `time` on, the source stands so. */
  mark(time: number, state: SoundState | undefined): void {
    this.voice.mark({ frame: this.frameAt(time), origin: 0, state });
  }

  /** The next block, cut short at `end`. Its samples last until the next call. */
  async next(end = Infinity): Promise<PcmBlock | undefined> {
    const { time } = this;
    const count = Math.min(BLOCK_FRAMES, this.frameAt(end) - this.frame);
    if (count <= 0) return;
    const channels: Planes = slice(await this.voice.render(count), 0, count);
    this.frame += framesIn(channels);
    return { time, sampleRate: this.settings.sampleRate, channels };
  }

  close(): void {
    this.voice.close();
  }

  private frameAt(time: number): number {
    return Math.round(time * this.settings.sampleRate);
  }
}
