import {
  AppendOnlyStreamTarget,
  BufferTarget,
  Mp4OutputFormat,
  Output,
  WebMOutputFormat,
  type Target,
} from 'mediabunny';
import { FramepipeError } from '../../base/errors.js';
import { lazy } from '../../base/lazy.js';
import type { Adapters } from '../../media/adapters.js';
import type { SoundSource } from '../../media/sound/sound-source.js';
import { destinationOf, type Destination } from './destination.js';
import type { WriterSettings } from './options.js';
import type { Picture } from './picture-taker.js';
import { PictureTrack, type PictureSupply } from './picture-track.js';
import type { RecordingClock } from './recording-clock.js';
import type { SoundLog } from './sound-log.js';
import type { SoundTrack } from './sound-track.js';

/** A Blob is made from one buffer, and past about 2 GiB that may fail, when it is too late to save anything. */
const MAX_BLOB_BYTES = 2e9;

function outputFor({ to, container, fastStart = !to }: WriterSettings, target: Target): Output {
  const appendOnly = target instanceof AppendOnlyStreamTarget;
  const format =
    container === 'webm'
      ? new WebMOutputFormat({ appendOnly })
      : new Mp4OutputFormat({ fastStart: fastStart ? 'in-memory' : appendOnly && 'fragmented' });
  return new Output({ format, target });
}

/** A file being written: its container and its tracks. */
export class OutputFile {
  private constructor(
    private readonly output: Output,
    private readonly destination: Destination,
    readonly picture: PictureTrack,
    readonly sound: SoundTrack | undefined,
  ) {}

  /** With a `clock`, the recording is live. */
  static async open(
    settings: WriterSettings,
    adapters: Adapters,
    clock: RecordingClock | undefined,
    audio: SoundLog | SoundSource | undefined,
    supply: PictureSupply,
  ): Promise<OutputFile> {
    const files = await adapters.loadMovieFiles?.();
    const destination = await destinationOf(settings, files);
    const output = outputFor(settings, destination.target);
    let picture, sound;
    try {
      picture = await PictureTrack.addTo(output, settings, !!clock, files, supply);
      if (audio) {
        const { addSoundTrack } = await lazy('sound', import('./sound-track.js'));
        sound = await addSoundTrack(output, audio, settings, clock, files);
      }
      picture.delay = sound?.lead ?? 0;
      await output.start();
      return new OutputFile(output, destination, picture, sound);
    } catch (error) {
      await Promise.allSettled([picture?.cancel(), sound?.cancel(), output.cancel()]);
      await destination.discard();
      throw error;
    }
  }

  /** Whether the picture's encoder has given nothing so far. */
  get isEmpty(): boolean {
    return !this.picture.bytes;
  }

  async add(frame: Picture, time: number): Promise<void> {
    this.checkRoom();
    await this.picture.add(frame, time);
    await this.sound?.keepUp?.(time);
  }

  /** Writes the last frame again at each of `times`, and the sound up to `time`. */
  async hold(times: readonly number[], time: number): Promise<void> {
    this.checkRoom();
    for (const at of times) await this.picture.repeat(at);
    await this.sound?.keepUp?.(time);
  }

  /** Writes out what the encoders still hold. A track that fails does not cut the other short. */
  async flush(end = this.picture.end): Promise<void> {
    const results = await Promise.allSettled([this.picture.flush(end), this.sound?.flush(end)]);
    for (const result of results) if (result.status === 'rejected') throw result.reason;
  }

  /** Indexes whatever has been written. */
  async finalize(): Promise<Blob | void> {
    await this.output.finalize();
    return this.destination.commit();
  }

  /** Frees the encoders, and gives up the destination unless the file is whole. */
  async close(): Promise<void> {
    const { output, picture, sound } = this;
    await Promise.allSettled([
      picture.cancel(),
      sound?.cancel(),
      output.state === 'started' && output.cancel(),
    ]);
    await this.destination.discard();
  }

  private checkRoom(): void {
    const { picture, sound, destination } = this;
    if (destination.target instanceof BufferTarget && picture.bytes + (sound?.bytes ?? 0) > MAX_BLOB_BYTES) {
      throw new FramepipeError(
        'TOO_LARGE',
        'A movie that is written as a Blob ends at 2 GB. finish() gives that much. For more, pass a stream or path as { to }.',
      );
    }
  }
}
