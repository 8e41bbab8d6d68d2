import { coded, FramepipeError } from '../../../base/errors.js';
import { levelOf, type Planes } from '../pcm.js';
import { Ramp } from '../ramp.js';
import type { ChannelListener, ChannelState, ClipState, MixState } from '../sound-state.js';
import { BLOCK_FRAMES, enqueue, type RenderSettings, type Voice } from './voice.js';

export type VoiceMaker = (state: ClipState | MixState, settings: RenderSettings, frame: number) => Voice;

/** An envelope is read at this spacing, about 5 ms, so that even its steps do not click. */
const ENVELOPE_FRAMES = 256;

type Change = Pick<ChannelState, 'volume' | 'fade' | 'share' | 'envelope'> & { readonly frame: number };

/** One channel of a mix. */
export class Strip {
  private readonly listener: ChannelListener;
  private readonly volume: Ramp;
  private readonly share: Ramp;
  private readonly changes: Change[] = [];
  private envelope: ChannelState['envelope'];
  /** Its gain where the last block ended. */
  private envelopeGain?: number;
  private readonly gains = new Float32Array(BLOCK_FRAMES);
  private voice?: Voice;
  private hasFailed = false;
  private removedAt?: number;

  constructor(
    { channel, volume, share, envelope }: ChannelState,
    private readonly settings: RenderSettings,
    /** The next frame to make. */
    private frame: number,
    private readonly origin: number,
    private readonly voiceFor: VoiceMaker,
  ) {
    this.listener = channel;
    this.volume = new Ramp(volume);
    this.share = new Ramp(share);
    this.envelope = envelope;
  }

  mark(frame: number, { input, volume, fade, share, envelope, delay }: ChannelState): void {
    const { settings } = this;
    if (this.hasFailed) return;
    if (input?.kind === 'live') return this.fail(liveError());
    if (input) this.voice ??= this.voiceFor(input, settings, this.frame);
    // A delay moves the marks, so it holds no sound.
    const shift = Math.round(delay.at(frame / settings.sampleRate) * settings.sampleRate);
    this.voice?.mark({ frame: frame + shift, origin: this.origin + shift, state: input });
    enqueue(this.changes, { frame, volume, fade, share, envelope });
  }

  remove(frame: number): void {
    if (this.removedAt !== undefined) return;
    this.removedAt = frame;
    enqueue(this.changes, {
      frame,
      volume: 0,
      fade: 0,
      share: 0,
      envelope: this.changes.at(-1)?.envelope ?? this.envelope,
    });
  }

  isOver(frame: number): boolean {
    return frame > (this.removedAt ?? Infinity) + 2 * BLOCK_FRAMES;
  }

  async addTo(sum: Planes, frame: number): Promise<void> {
    this.frame = frame + BLOCK_FRAMES;
    const planes = await this.voice?.render().catch((cause: unknown) => this.fail(cause));
    if (!planes) return void this.changes.splice(0, this.changes.length - 1);
    const gains = this.gainsFrom(frame);
    planes.forEach((plane, channel) => addScaled(sum[channel]!, plane, gains));
    this.listener.measured?.(() =>
      levelOf(planes.map((plane) => plane.map((sample, index) => sample * gains[index]!))),
    );
  }

  close(): void {
    this.voice?.close();
    this.voice = undefined;
    this.listener.measured?.(undefined);
  }

  private gainsFrom(start: number): Float32Array {
    const { volume, share, changes, gains } = this;
    const { sampleRate } = this.settings;
    for (let index = 0; index < BLOCK_FRAMES;) {
      const time = (start + index) / sampleRate;
      while (changes.length && changes[0]!.frame <= start + index) {
        const change = changes.shift()!;
        volume.moveTo(change.volume, time, change.fade);
        share.moveTo(change.share, time);
        this.envelope = change.envelope;
      }
      const isSteady = time >= Math.max(volume.end, share.end);
      const end = isSteady ? Math.min(BLOCK_FRAMES, (changes[0]?.frame ?? Infinity) - start) : index + 1;
      gains.fill(volume.at(time) * share.at(time), index, end);
      index = end;
    }
    if (this.envelope || (this.envelopeGain ?? 1) !== 1) this.applyEnvelope(gains, start);
    else this.envelopeGain = 1;
    return gains;
  }

  private applyEnvelope(gains: Float32Array, start: number): void {
    const gainAt = (index: number): number =>
      this.envelope?.((start + index) / this.settings.sampleRate) ?? 1;
    for (let first = 0; first < BLOCK_FRAMES; first += ENVELOPE_FRAMES) {
      const from = this.envelopeGain ?? gainAt(first);
      const slope = ((this.envelopeGain = gainAt(first + ENVELOPE_FRAMES)) - from) / ENVELOPE_FRAMES;
      for (let index = 0; index < ENVELOPE_FRAMES; index++) gains[first + index]! *= from + slope * index;
    }
  }

  private fail(cause: unknown): undefined {
    this.hasFailed = true;
    this.close();
    this.listener.failed(
      coded(cause, 'DECODE_FAILED', "A channel's sound could not be read. Check its file."),
    );
  }
}

function addScaled(sum: Float32Array, samples: Float32Array, gains: Float32Array): void {
  for (let index = 0; index < BLOCK_FRAMES; index++) sum[index]! += samples[index]! * gains[index]!;
}

function liveError(): FramepipeError {
  return new FramepipeError(
    'INVALID_ARGUMENT',
    'A channel of the Mixer is live, so it is left out of sound that is made frame by frame. Remove it, or record with start().',
  );
}
