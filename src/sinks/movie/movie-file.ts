import {
  AppendOnlyStreamTarget,
  BufferTarget,
  Mp4OutputFormat,
  Output,
  StreamTarget,
  WebMOutputFormat,
  type Target,
} from 'mediabunny';
import type { Adapters, PendingFile } from '../../core/adapters.js';
import { FramepipeError } from '../../core/errors.js';
import type { SpareBuffers } from '../../core/spare-buffers.js';
import type { RawFrame } from '../frames/raw-frames.js';
import type { WriterSettings } from './options.js';
import { PictureTrack } from './picture-track.js';
import type { RecordingClock } from './recording-clock.js';
import { SoundTrack } from './sound-track.js';

/** Loads Node's codecs too, whatever the target. */
async function fileFor({ to }: WriterSettings, adapters: Adapters): Promise<PendingFile | undefined> {
  const files = await adapters.loadMovieFiles?.();
  if (typeof to !== 'string') return;
  if (!files) {
    throw new FramepipeError(
      'UNSUPPORTED',
      `Only a headless context can write to the path '${to}'. Leave out { to } for a Blob, or pass a stream.`,
    );
  }
  return files.target(to);
}

function outputFor(
  { to, container, fastStart = !to }: WriterSettings,
  file: PendingFile | undefined,
): Output {
  const target = !to
    ? new BufferTarget()
    : typeof to === 'string'
      ? (file!.target as Target)
      : new ('seek' in to ? StreamTarget : AppendOnlyStreamTarget)(to);
  const appendOnly = target instanceof AppendOnlyStreamTarget;
  const format =
    container === 'webm'
      ? new WebMOutputFormat({ appendOnly })
      : new Mp4OutputFormat({ fastStart: fastStart ? 'in-memory' : appendOnly && 'fragmented' });
  return new Output({ format, target });
}

/** A file being written: its container and its tracks. */
export class MovieFile {
  private constructor(
    private readonly output: Output,
    private readonly file: PendingFile | undefined,
    private readonly picture: PictureTrack,
    readonly sound: SoundTrack | undefined,
  ) {}

  /** With a `clock`, the recording is live. */
  static async open(
    settings: WriterSettings,
    adapters: Adapters,
    clock: RecordingClock | undefined,
  ): Promise<MovieFile> {
    const file = await fileFor(settings, adapters);
    const output = outputFor(settings, file);
    let picture, sound;
    try {
      picture = await PictureTrack.addTo(output, settings, !!clock);
      if (settings.audio) sound = await SoundTrack.addTo(output, settings, settings.audio, clock);
      await output.start();
      return new MovieFile(output, file, picture, sound);
    } catch (error) {
      await Promise.allSettled([picture?.cancel(), sound?.cancel(), output.cancel()]);
      await file?.discard();
      throw error;
    }
  }

  get isEmpty(): boolean {
    return this.picture.isEmpty;
  }

  async add(frame: RawFrame, time: number, lender: SpareBuffers): Promise<void> {
    await this.picture.add(frame, time, lender);
    await this.sound?.keepUp(time);
  }

  /** Writes out what the encoders still hold. A track that fails does not cut the other short. */
  async flush(end = this.picture.end): Promise<void> {
    const results = await Promise.allSettled([this.picture.flush(end), this.sound?.flush(end)]);
    for (const result of results) if (result.status === 'rejected') throw result.reason;
  }

  /** Indexes whatever has been written. */
  async finalize(): Promise<Blob | undefined> {
    const { output } = this;
    await output.finalize();
    await this.file?.commit();
    const { target } = output;
    if (target instanceof BufferTarget) return new Blob([target.buffer!], { type: output.format.mimeType });
  }

  /** Frees the encoders, and closes the target if it is still open. */
  async close(): Promise<void> {
    const { output, picture, sound } = this;
    await Promise.allSettled([
      picture.cancel(),
      sound?.cancel(),
      output.state === 'started' && output.cancel(),
    ]);
    await this.file?.discard();
  }
}
