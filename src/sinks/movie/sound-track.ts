import type { Output } from 'mediabunny';
import { disposedError, FramepipeError } from '../../base/errors.js';
import type { MovieFiles } from '../../media/adapters.js';
import { FileSound } from '../../media/sound/file-sound.js';
import { liveTrackOf, type SoundSource } from '../../media/sound/sound-source.js';
import { CopiedSound } from './copied-sound.js';
import { DEFAULT_FRAME_RATE } from './frame-times.js';
import { LiveSound } from './live-sound.js';
import type { WriterSettings } from './options.js';
import type { RecordingClock } from './recording-clock.js';
import { RenderedSound } from './rendered-sound.js';
import { soundFormatFor } from './sound-codec.js';
import { SoundEncoder } from './sound-encoder.js';
import { SoundLog } from './sound-log.js';

/** A file's sound. Its methods take times that are counted from the first frame. */
export interface SoundTrack {
  /** How much later than the file its picture begins, to make room for sound that comes first. */
  readonly lead: number;
  readonly bytes: number;
  /** Live sound is written as it comes. Resolves when it ends. */
  listen?(): Promise<void>;
  /** Other sound keeps pace with the picture, so that the file is interleaved and little is held. */
  keepUp?(time: number): Promise<void>;
  /** `end` is the picture's. */
  flush(end: number): Promise<void>;
  cancel(): Promise<void>;
}

/** What sound that is written with the frames must know of its edges. */
export interface SoundEdges {
  readonly lead: number;
  /** Whether sound that has reached `time` of its own is at the end of its movie's picture, and so is written on. */
  runsOn(time: number): boolean;
}

/** Adds no track if the source has no sound. With a `clock`, the recording is live. */
export async function addSoundTrack(
  output: Output,
  source: SoundLog | SoundSource,
  settings: WriterSettings,
  clock: RecordingClock | undefined,
  files: MovieFiles | undefined,
): Promise<SoundTrack | undefined> {
  if (!(source instanceof SoundLog)) {
    if (!clock) throw liveError();
    // A microphone that has gone must not take the picture with it.
    const track = liveTrackOf(source);
    return (
      track && new LiveSound(track, clock, new SoundEncoder(output, await soundFormatFor(settings), files))
    );
  }
  const { first, port } = source;
  if (!first && port.isClosed) throw disposedError(port.name);
  if (!first) return void source.close();
  if (first.kind === 'live') throw liveError();
  const clip = first.kind === 'clip' ? first : undefined;
  const file = clip?.source instanceof FileSound ? clip.source : undefined;
  const { frameRate } = settings;
  const grid = frameRate ?? 1000;
  const edges: SoundEdges = {
    lead: file && !clip!.time ? Math.ceil((await file.lead()) * grid) / grid : 0,
    runsOn: (time) =>
      !!file && Math.abs(time - file.duration) < 1 / Math.min(frameRate ?? Infinity, DEFAULT_FRAME_RATE),
  };
  if (file && source.pace === 'transcode' && (source.isDriver || !clip!.loop)) {
    const copied = await CopiedSound.addTo(output, file, source.isDriver ? clip!.time : 0, edges, settings);
    if (copied) return (source.close(), copied);
  }
  const format = await soundFormatFor(settings, clip?.source.format);
  return new RenderedSound(source, first, edges, new SoundEncoder(output, format, files));
}

function liveError(): FramepipeError {
  return new FramepipeError(
    'INVALID_ARGUMENT',
    "MovieWriter's audio is live, so it cannot be written frame by frame. Use start(), or a Movie's sound.",
  );
}
