import { AudioSampleSink, type AudioSample, type InputAudioTrack } from 'mediabunny';
import { coded } from '../../base/errors.js';
import { readsAudioData } from '../sound/audio-data.js';
import { partOf } from '../sound/samples.js';
import { isReclaimed } from '../decode/decoder-errors.js';
import type { MovieBytes } from './movie-bytes.js';
import { wholeSound } from './whole-sound.js';

/** Sound that begins less than this before the picture is only the encoders' delay. */
const DELAY_SECONDS = 0.1;

/** A movie's sound. Its times are counted from the first frame. */
export class MovieSound {
  private constructor(
    private readonly bytes: MovieBytes,
    private readonly track: InputAudioTrack,
    /** Whether it can be decoded piece by piece. */
    readonly decodes: boolean,
    private readonly start: number,
    private readonly end: number,
  ) {}

  /** `start` and `end` are in the track's own time: where the picture begins, and where an edit list ends the sound. */
  static async open(
    bytes: MovieBytes,
    track: InputAudioTrack,
    start: number,
    end: number,
  ): Promise<MovieSound> {
    return new MovieSound(bytes, track, readsAudioData() && (await track.canDecode()), start, end);
  }

  /** All of it, even what comes before or after the picture. */
  async *whole(): AsyncGenerator<AudioSample, void> {
    const lead = this.start - Math.max(0, await this.track.getFirstTimestamp());
    yield* this.samples(lead < DELAY_SECONDS ? 0 : -lead, Infinity);
  }

  /** The caller closes each. */
  async *samples(from: number, to: number): AsyncGenerator<AudioSample, void> {
    const { start } = this;
    const end = Math.min(to, this.end - start);
    let reached = from;
    try {
      for await (const whole of await this.decode(start + from, start + end)) {
        whole.setTimestamp(whole.timestamp - start);
        const sample = partOf(whole, from, end);
        whole.close();
        if (!sample) continue;
        sample.setTimestamp(Math.max(from, sample.timestamp));
        reached = sample.timestamp + sample.duration;
        yield sample;
      }
    } catch (cause) {
      if (isReclaimed(cause) && reached > from) return yield* this.samples(reached, to);
      const code = this.decodes ? 'DECODE_FAILED' : 'UNSUPPORTED';
      throw coded(cause, code, `The sound of ${this.bytes.name} could not be decoded here. Use AAC or Opus.`);
    }
  }

  private async decode(from: number, to: number): Promise<AsyncIterable<AudioSample>> {
    const { bytes, track } = this;
    if (this.decodes) return new AudioSampleSink(track).samples(from, to);
    return wholeSound(bytes.input, {
      bytes: (await bytes.source.getSizeOrNull()) ?? 0,
      seconds: await track.computeDuration(),
      start: Math.max(0, await track.getFirstTimestamp()),
    });
  }
}
