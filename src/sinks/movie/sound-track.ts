import { AudioSample, type Output } from 'mediabunny';
import { FramepipeError } from '../../base/errors.js';
import type { MovieFiles } from '../../media/adapters.js';
import { partOf } from '../../media/sound/samples.js';
import { DEFAULT_FRAME_RATE } from './frame-times.js';
import { liveSound } from './live-sound.js';
import { isMovie, type SoundSource, type WriterSettings } from './options.js';
import type { RecordingClock } from './recording-clock.js';
import { soundFormatFor } from './sound-codec.js';
import { SoundEncoder } from './sound-encoder.js';

/** Samples this near to where the last one ended are joined to it. Filling each tiny gap would crackle. */
const JITTER_SECONDS = 0.02;

interface Sound {
  readonly samples: AsyncIterator<AudioSample, void>;
  /** Unknown for live sound, which may be a while coming. */
  readonly first?: AudioSample;
  /** How long the picture of a movie's sound lasts. */
  readonly duration?: number;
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
    return samples && first ? { samples, first, duration: source.duration } : undefined;
  }
  if (!clock) {
    throw new FramepipeError(
      'INVALID_ARGUMENT',
      "MovieWriter's audio is live, so it cannot be written frame by frame. Use start(), or a Movie's sound.",
    );
  }
  // A microphone that has gone must not take the picture with it.
  const tracks = 'getAudioTracks' in source ? source.getAudioTracks() : [source];
  const track = tracks.find(({ readyState }) => readyState === 'live');
  return track && { samples: liveSound(track, clock, signal) };
}

/** A file's sound. Its methods take times that are counted from the first frame. */
export class SoundTrack {
  /** How much later than the file its picture begins, to make room for sound that comes first. */
  readonly lead: number;
  private next?: AudioSample;
  /** Where the samples written so far end. */
  private end?: number;
  private recording?: Promise<void>;

  private constructor(
    private readonly sound: Sound,
    private readonly encoder: SoundEncoder,
    private readonly listening: AbortController,
    private readonly frameRate: number | undefined,
  ) {
    this.next = sound.first;
    const grid = frameRate ?? 1000;
    this.lead = Math.max(0, Math.ceil(-(sound.first?.timestamp ?? 0) * grid) / grid);
  }

  /** Adds no track if the source has no sound. */
  static async addTo(
    output: Output,
    settings: WriterSettings,
    clock: RecordingClock | undefined,
    files: MovieFiles | undefined,
  ): Promise<SoundTrack | undefined> {
    const listening = new AbortController();
    const sound = settings.audio && (await open(settings.audio, clock, listening.signal));
    if (!sound) return;
    try {
      const encoder = new SoundEncoder(output, await soundFormatFor(settings, sound.first), files);
      return new SoundTrack(sound, encoder, listening, settings.frameRate);
    } catch (error) {
      sound.first?.close();
      await sound.samples.return?.();
      throw error;
    }
  }

  get bytes(): number {
    return this.encoder.bytes;
  }

  /** Live sound is written as it comes. Resolves when it ends. */
  async listen(): Promise<void> {
    if (!this.sound.first) await (this.recording = this.writeUntil(Infinity));
  }

  /** A movie's sound keeps pace with the picture, so that the file is interleaved and little is held. */
  async keepUp(time: number): Promise<void> {
    if (this.sound.first) await this.writeUntil(time);
  }

  /** Sound past the picture's `end` is left out, unless that is where its own movie's picture ends. */
  async flush(end: number): Promise<void> {
    const frame = 1 / Math.min(this.frameRate ?? Infinity, DEFAULT_FRAME_RATE);
    const limit = Math.abs(end - (this.sound.duration ?? Infinity)) < frame ? Infinity : end;
    try {
      this.listening.abort();
      // Whoever called `listen` is told if it fails.
      await Promise.allSettled([this.recording]);
      await this.keepUp(limit);
      if (this.next) await this.write(this.next, limit);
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
    // Until the track is closed, a muxer that interleaves would hold back all the rest of the picture.
    await this.encoder.flush();
  }

  private async write(sample: AudioSample, limit: number): Promise<void> {
    this.next = undefined;
    const { end = sample.timestamp } = this;
    if (Math.abs(sample.timestamp - end) < JITTER_SECONDS) sample.setTimestamp(end);
    const part = partOf(sample, end, limit);
    sample.close();
    if (!part) return;
    const gap = Math.round((part.timestamp - (this.end ?? part.timestamp)) * part.sampleRate);
    this.end = part.timestamp + part.duration;
    part.setTimestamp(part.timestamp + this.lead);
    try {
      for (const silence of silenceBefore(part, gap)) await this.encoder.add(silence);
      await this.encoder.add(part);
    } finally {
      part.close();
    }
  }
}

/** So many frames of silence, a second at a time. */
function* silenceBefore(
  { timestamp, sampleRate }: AudioSample,
  frames: number,
): Generator<AudioSample, void> {
  const shape = { format: 'f32', numberOfChannels: 1, sampleRate } as const;
  for (let left = frames; left > 0; left -= sampleRate) {
    const data = new Float32Array(Math.min(left, sampleRate));
    yield new AudioSample({ ...shape, data, timestamp: timestamp - left / sampleRate });
  }
}
