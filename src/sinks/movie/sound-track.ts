import {
  AudioSampleSource,
  EncodedAudioPacketSource,
  Quality,
  type AudioSample,
  type AudioTransformOptions,
  type Output,
} from 'mediabunny';
import { FramepipeError } from '../../core/errors.js';
import { emptyFrameBeforeEachSample } from './encoder-repairs.js';
import { Encoder } from './encoder.js';
import { liveSound, partOf } from './live-sound.js';
import { isMovie, type SoundSource, type WriterSettings } from './options.js';
import type { RecordingClock } from './recording-clock.js';
import { soundCodecFor } from './sound-codec.js';

/** Samples this near to where the last one ended are joined to it. Filling each tiny gap would crackle. */
const JITTER_SECONDS = 0.02;

/** The rates that every encoder of the codec takes, the preferred one first. */
const SAMPLE_RATES = { aac: [48000, 44100], opus: [48000] };

interface Sound {
  readonly samples: AsyncIterator<AudioSample, void>;
  /** Unknown for live sound, which may be a while coming. */
  readonly first?: AudioSample;
}

async function open(
  source: SoundSource,
  clock: RecordingClock | undefined,
  signal: AbortSignal,
): Promise<Sound | undefined> {
  if (isMovie(source)) {
    const movie = source as unknown as { audioSamples(): AsyncIterable<AudioSample, void> | undefined };
    const samples = movie.audioSamples()?.[Symbol.asyncIterator]();
    const first = (await samples?.next())?.value;
    return samples && first ? { samples, first } : undefined;
  }
  if (!clock) {
    throw new FramepipeError(
      'INVALID_ARGUMENT',
      "MovieWriter's audio is live, so it cannot be written frame by frame. Use start(), or a Movie's sound.",
    );
  }
  const track = 'getAudioTracks' in source ? source.getAudioTracks()[0] : source;
  return track && { samples: liveSound(track, clock, signal) };
}

/** A file's sound. */
export class SoundTrack {
  private next?: AudioSample;
  /** Where the samples written so far end. */
  private end = 0;
  private recording?: Promise<void>;

  private constructor(
    private readonly sound: Sound,
    private readonly encoder: Encoder<AudioSample, EncodedAudioChunkMetadata>,
    private readonly listening: AbortController,
  ) {
    this.next = sound.first;
  }

  /** Adds no track if the source has no sound. */
  static async addTo(
    output: Output,
    { container, audioBitrate }: WriterSettings,
    source: SoundSource,
    clock: RecordingClock | undefined,
  ): Promise<SoundTrack | undefined> {
    const listening = new AbortController();
    const sound = await open(source, clock, listening.signal);
    if (!sound) return;
    const codec = await soundCodecFor(container);
    const { sampleRate = 0, numberOfChannels = 2 } = sound.first ?? {};
    const transform: AudioTransformOptions | undefined =
      SAMPLE_RATES[codec].includes(sampleRate) && numberOfChannels <= 2
        ? undefined
        : { sampleRate: SAMPLE_RATES[codec][0], numberOfChannels: Math.min(numberOfChannels, 2) };
    const quality = new Quality(audioBitrate ? { bitrate: audioBitrate } : 'high');

    const track = new EncodedAudioPacketSource(codec);
    output.addAudioTrack(track);
    const encoder = new Encoder<AudioSample, EncodedAudioChunkMetadata>(track, (scratch, onEncodedPacket) => {
      const onEncodedSample = (): void => emptyFrameBeforeEachSample(samples);
      const samples = new AudioSampleSource({ codec, quality, transform, onEncodedPacket, onEncodedSample });
      scratch.addAudioTrack(samples);
      return samples;
    });
    return new SoundTrack(sound, encoder, listening);
  }

  /** Live sound is written as it comes. Resolves when it ends. */
  async listen(): Promise<void> {
    if (!this.sound.first) await (this.recording = this.writeUntil(Infinity));
  }

  /** A movie's sound keeps pace with the picture, so that the file is interleaved and little is held. */
  async keepUp(time: number): Promise<void> {
    if (this.sound.first) await this.writeUntil(time);
  }

  /** Sound past `end` is left out. */
  async flush(end: number): Promise<void> {
    try {
      this.listening.abort();
      // Whoever called `listen` is told if it fails.
      await Promise.allSettled([this.recording]);
      await this.keepUp(end);
      if (this.next) await this.write(this.next, end);
    } finally {
      await this.encoder.flush();
    }
  }

  async cancel(): Promise<void> {
    this.listening.abort();
    await Promise.allSettled([this.sound.samples.return?.(), this.encoder.cancel()]);
    this.next?.close();
  }

  private async writeUntil(time: number): Promise<void> {
    while ((this.next ??= (await this.sound.samples.next()).value || undefined)) {
      if (this.next.timestamp + this.next.duration > time) return;
      await this.write(this.next, Infinity);
    }
  }

  private async write(sample: AudioSample, limit: number): Promise<void> {
    this.next = undefined;
    if (this.end && Math.abs(sample.timestamp - this.end) < JITTER_SECONDS) sample.setTimestamp(this.end);
    const part = partOf(sample, this.end, limit);
    sample.close();
    if (!part) return;
    this.end = part.timestamp + part.duration;
    await this.encoder.add(part);
  }
}
