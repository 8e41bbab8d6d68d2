// Only pages that open a file load this, since it has the demuxers.
import { ADTS, FLAC, Input, MATROSKA, MP3, MP4, OGG, QTFF, WAVE, WEBM } from 'mediabunny';
import { coded, FramepipeError } from '../base/errors.js';
import type { Adapters } from '../media/adapters.js';
import type { ByteReader } from '../media/bytes/byte-reader.js';
import type { FileData } from '../media/media-url.js';
import { locateMovie } from '../media/movie/movie-bytes.js';
import { editsOf } from '../media/movie/edit-list.js';
import { readMp4Header } from '../media/mp4/header.js';
import { FileSound } from '../media/sound/file-sound.js';

const FORMATS = [MP4, QTFF, WEBM, MATROSKA, WAVE, OGG, FLAC, MP3, ADTS];
/** This much is decoded on opening, so that a file that cannot be is refused then. */
const TRIAL_SECONDS = 0.05;
/** A recorder that does not know the length yet writes one near 2 or 4 GiB. */
const UNKNOWN_WAVE_BYTES = 0x7ff00000;

/** The caller disposes of the result, and then of its track's input. */
export async function openSound(
  data: FileData,
  adapters: Adapters,
  signal: AbortSignal | undefined,
): Promise<FileSound> {
  await adapters.loadMovieFiles?.();
  const bytes = locateMovie(data, adapters);
  const { name } = bytes;
  const input = new Input({ source: bytes.source, formats: FORMATS });
  const close = (): void => input.dispose();
  const refusal = (fault: string): FramepipeError =>
    new FramepipeError(
      'DECODE_FAILED',
      `${name} ${fault}. Use a whole MP3, AAC, WAV, FLAC or Ogg file, or a movie.`,
    );
  signal?.addEventListener('abort', close);
  try {
    const header = await readMp4Header(bytes.reader).catch((cause: unknown) => {
      throw coded(cause, 'LOAD_FAILED', `${name} could not be read. Check the path or address.`);
    });
    if (!(await input.canRead()))
      throw refusal((await bytes.reader.size()) ? 'is not an audio file' : 'is empty');
    const track = await input.getPrimaryAudioTrack();
    if (!track) throw refusal('has no sound');
    const start = Math.max(0, await track.getFirstTimestamp());
    const edits = editsOf(header, track.id).map((edit) => ({ ...edit, at: edit.at - start }));
    // An index or a header saves reading to the end, and shows later whether the file was cut.
    const held = (await track.getDurationFromMetadata()) || (await track.computeDuration());
    const end = (await input.getFormat()) === WAVE ? held / (await shareOfWave(bytes.reader)) : held;
    const { at, from, to } = edits.at(-1)!;
    const duration = at + (edits.length > 1 ? to : Math.min(to, end)) - from;
    if (!(duration > 0)) throw refusal('is cut short, before its first sample');
    const sound = await FileSound.open(bytes, track, { edits, duration, fillsDuration: true });
    if (sound.decodes) await tryOut(sound);
    else if (typeof document === 'undefined' || !(await track.getCodec()))
      throw sound.refusal(
        `Its codec is ${String((await track.getCodec()) ?? (await track.getInternalCodecId()))}.`,
      );
    return sound;
  } catch (cause) {
    close();
    throw coded(cause, 'DECODE_FAILED', `${name} is damaged or cut short. Copy or download it again.`);
  } finally {
    signal?.removeEventListener('abort', close);
  }
}

/** How much of what a WAV's header promises is there. The demuxer makes no mention of the rest. */
async function shareOfWave(reader: ByteReader): Promise<number> {
  const header = await reader.read(0, 8);
  const promised = new DataView(header.buffer, header.byteOffset).getUint32(4, true) + 8;
  return promised < UNKNOWN_WAVE_BYTES ? Math.min(1, (await reader.size()) / promised) : 1;
}

async function tryOut(sound: FileSound): Promise<void> {
  const blocks = sound.blocks(0, TRIAL_SECONDS);
  const { done } = await blocks.next();
  await blocks.return();
  if (done) throw new RangeError('No samples came from the decoder.');
}
