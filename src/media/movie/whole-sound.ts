import { AudioSample } from 'mediabunny';
import { FramepipeError } from '../../base/errors.js';
import { fetchOk } from '../fetch.js';
import type { MovieInput } from './movie-options.js';

/** Ten minutes of stereo take 230 MB. */
const MAX_SECONDS = 600;
const MAX_FILE_BYTES = 2 ** 29;

/** A movie's sound by Web Audio, which decodes only whole files. It begins at `start`. */
export async function* wholeSound(
  input: MovieInput,
  { bytes, seconds, start }: { bytes: number; seconds: number; start: number },
): AsyncGenerator<AudioSample, void> {
  if (seconds > MAX_SECONDS || bytes > MAX_FILE_BYTES) {
    throw new FramepipeError(
      'TOO_LARGE',
      `This browser decodes a movie's sound only all at once, for up to ${MAX_SECONDS} s and ${MAX_FILE_BYTES} bytes. Use a shorter movie, or { audio: false }.`,
    );
  }
  const isUrl = typeof input === 'string' || input instanceof URL;
  const file = isUrl ? await fetchOk(input, undefined) : new Blob([input as BlobPart]);
  const sound = await new OfflineAudioContext(1, 1, 48000).decodeAudioData(await file.arrayBuffer());
  const samples = AudioSample.fromAudioBuffer(sound, start);
  try {
    while (samples.length) yield samples.shift()!;
  } finally {
    for (const sample of samples) sample.close();
  }
}
