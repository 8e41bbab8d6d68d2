import { abortable, type Abortable } from '../../base/abort.js';
import { FramepipeError, show } from '../../base/errors.js';
import type { Params, ParamSpecs } from '../../base/params.js';
import type { Playable } from '../../media/time/playable.js';
import { RANGE } from '../../media/time/playback-settings.js';

/** What a writer can step through: a movie, a gift, a `Clock` or a `Sound`. */
export type MovieLike = Playable;

/** For {@link MovieWriter.transcode}. */
export interface TranscodeOptions extends Abortable {
  /** The movie that is written begins with the frame on show at this time, in seconds. Default 0. */
  from?: number;
  /** It ends at this time. Default: the end. */
  to?: number;
  /** After each frame. `progress` runs from 0 to 1. */
  onProgress?: (progress: number) => void;
}

export const TRANSCODE_OPTIONS = {
  ...RANGE,
  onProgress: {
    type: 'custom',
    default: undefined,
    expected: 'a function',
    check: (value: unknown) => (typeof value === 'function' ? value : undefined),
  },
} as const satisfies ParamSpecs;

interface Transcode {
  /** For `frames()`, which finds that a file is cut short only if it is let run to the end. */
  readonly range: { readonly from: number; readonly to: number };
  /** No later than the movie's end. */
  readonly to: number;
  readonly report: (progress: number) => void;
}

export function checkTranscode(
  movie: MovieLike,
  { from, to: wanted, onProgress }: Params<typeof TRANSCODE_OPTIONS>,
): Transcode {
  const refuse = (problem: string): never => {
    throw new FramepipeError('INVALID_ARGUMENT', `transcode${problem}`);
  };
  if (typeof (movie as Partial<MovieLike> | undefined)?.frames !== 'function')
    refuse(` was given ${show(movie)}. Pass a Movie.`);
  const to = Math.min(wanted, movie.duration);
  if (to === Infinity) refuse(' was given something that has no end. Pass { to }.');
  if (!(Math.max(0, from) < to))
    refuse(`'s range, from ${from} to ${wanted}, holds no frame. Keep it within 0 to ${movie.duration} s.`);
  const report = (progress: number): void => {
    try {
      onProgress?.(progress);
    } catch (cause) {
      const message = `onProgress threw. Catch errors inside it. finish() gives what was written. (${String(cause)})`;
      throw new FramepipeError('CALLBACK_FAILED', message, { cause });
    }
  };
  return { range: { from, to: to < movie.duration ? to : Infinity }, to, report };
}

/** A writer, as a transcode sees it. Times count from the first frame. */
interface FrameWriter {
  loading(): Promise<unknown> | undefined;
  begin(): void;
  wants(time: number): boolean;
  /** Draws a frame now, and writes it unless `before` fails. */
  add(before: Promise<void> | undefined, time: number): Promise<void>;
}

/** Steps through the movie, and gives the length of what was written. */
export async function writeEach(
  movie: MovieLike,
  { range, to, report }: Transcode,
  signal: AbortSignal | undefined,
  writer: FrameWriter,
): Promise<number> {
  let adding: Promise<void> | undefined;
  let start: number | undefined;
  for await (const frame of movie.frames({ ...range, signal, exclusive: true })) {
    // The movie must stay on this frame while a font loads.
    const loaded = writer.loading();
    if (loaded) await abortable(signal, () => loaded);
    if (start === undefined) writer.begin();
    const time = frame.time - (start ??= frame.time);
    if (writer.wants(time)) {
      // One frame is drawn while the one before it is read back and encoded.
      const before = adding;
      adding = writer.add(before, time);
      adding.catch(() => undefined);
      await before;
    }
    report(time / (to - start));
  }
  await adding;
  return to - start!;
}
