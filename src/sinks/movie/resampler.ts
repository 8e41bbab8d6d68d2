import { AudioSampleSource, MkvOutputFormat, NullTarget, Output, type AudioSample } from 'mediabunny';

/** Takes sound at one rate to another. mediabunny offers that only in front of an encoder, so this has an idle one. */
export class Resampler {
  private readonly scratch = new Output({ format: new MkvOutputFormat(), target: new NullTarget() });
  private readonly source: AudioSampleSource;
  private readonly started: Promise<void>;

  /** `take` borrows each sample that comes out. */
  constructor(
    readonly from: number,
    to: number,
    take: (sample: AudioSample) => Promise<void>,
  ) {
    const process = (sample: AudioSample): Promise<null> => take(sample).then(() => null);
    this.source = new AudioSampleSource({ codec: 'pcm-f32', transform: { sampleRate: to, process } });
    this.scratch.addAudioTrack(this.source);
    this.started = this.scratch.start();
  }

  async add(sample: AudioSample): Promise<void> {
    await this.started;
    await this.source.add(sample);
  }

  /** Gives what it still holds. */
  async flush(): Promise<void> {
    await this.started;
    await this.scratch.finalize();
  }
}
