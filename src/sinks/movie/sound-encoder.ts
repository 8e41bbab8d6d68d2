import {
  AudioSample,
  AudioSampleSource,
  EncodedAudioPacketSource,
  type AudioSampleResource,
  type Output,
} from 'mediabunny';
import type { MovieFiles } from '../../media/adapters.js';
import { framesIn, type Planes } from '../../media/sound/pcm.js';
import { sampleOf } from '../../media/sound/samples.js';
import { Encoder } from './encoder.js';
import type { SoundFormat } from './sound-codec.js';

/** Encodes one unbroken stream of sound, from the start of the file. */
export class SoundEncoder {
  private readonly encoder: Encoder<AudioSample, EncodedAudioChunkMetadata>;
  private frames = 0;

  constructor(
    output: Output,
    readonly format: SoundFormat,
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

  /** Samples are timed by their count, so that rounding never adds up to a gap for mediabunny to fill. */
  async add(channels: Planes): Promise<void> {
    if (!framesIn(channels)) return;
    const { sampleRate } = this.format;
    const time = this.frames / sampleRate;
    const sample = sampleOf({ time, sampleRate, channels });
    this.frames += framesIn(channels);
    if (!this.files) return this.encoder.add(sample);
    const native = await this.files.nativeSound(sample).finally(() => sample.close());
    const own = new AudioSample(native as AudioSampleResource);
    own.setTimestamp(time);
    await this.encoder.add(own);
  }

  flush(): Promise<void> {
    return this.encoder.flush();
  }

  cancel(): Promise<void> {
    return this.encoder.cancel();
  }
}
