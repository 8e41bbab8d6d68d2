import {
  AudioSample,
  AudioSampleSource,
  EncodedAudioPacketSource,
  type AudioSampleResource,
  type Output,
} from 'mediabunny';
import type { MovieFiles } from '../../media/adapters.js';
import { mixed } from '../../media/sound/samples.js';
import { Encoder } from './encoder.js';
import { Resampler } from './resampler.js';
import type { SoundFormat } from './sound-codec.js';

/** An encoder keeps to one rate and layout. A microphone, a call or a broadcast may change both at any time. */
export class SoundEncoder {
  private readonly encoder: Encoder<AudioSample, EncodedAudioChunkMetadata>;
  private resampler?: Resampler;
  private start?: number;
  private frames = 0;

  constructor(
    output: Output,
    private readonly format: SoundFormat,
    private readonly files: MovieFiles | undefined,
  ) {
    const { codec, quality } = format;
    const track = new EncodedAudioPacketSource(codec);
    output.addAudioTrack(track);
    this.encoder = new Encoder(track, (scratch, onEncodedPacket) => {
      const source = new AudioSampleSource({ codec, quality, onEncodedPacket });
      scratch.addAudioTrack(source);
      return source;
    });
  }

  get bytes(): number {
    return this.encoder.bytes;
  }

  /** Closes the sample, which must begin where the last one ended. */
  async add(given: AudioSample): Promise<void> {
    const { numberOfChannels, sampleRate } = this.format;
    const sample = mixed(given, numberOfChannels);
    given.close();
    try {
      this.start ??= sample.timestamp;
      if (this.resampler?.from !== sample.sampleRate) await this.flushResampler();
      if (sample.sampleRate === sampleRate) return await this.encode(sample);
      this.resampler ??= new Resampler(sample.sampleRate, sampleRate, (resampled) => this.encode(resampled));
      await this.resampler.add(sample);
    } finally {
      sample.close();
    }
  }

  async flush(): Promise<void> {
    await this.flushResampler().finally(() => this.encoder.flush());
  }

  cancel(): Promise<void> {
    return this.encoder.cancel();
  }

  private async flushResampler(): Promise<void> {
    const { resampler } = this;
    this.resampler = undefined;
    await resampler?.flush();
  }

  /** Samples are timed by their count, so that rounding never adds up to a gap for mediabunny to fill. */
  private async encode(sample: AudioSample): Promise<void> {
    const own = this.files
      ? new AudioSample((await this.files.nativeSound(sample)) as AudioSampleResource)
      : sample.clone();
    own.setTimestamp(this.start! + this.frames / own.sampleRate);
    this.frames += own.numberOfFrames;
    await this.encoder.add(own);
  }
}
