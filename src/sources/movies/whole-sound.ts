import { AudioSample } from 'mediabunny';
import { FramepipeError } from '../../core/errors.js';
import { fetchOk } from '../../core/fetch.js';
import type { MovieInput } from '../movie.js';

/** Ten minutes of stereo take 230 MB. */
const MAX_SECONDS = 600;
const MAX_FILE_BYTES = 2 ** 29;

/** Whether sound that WebCodecs has decoded can be read. In WebKitGTK trying it crashes the page, so we cannot ask. */
export function readsAudioData(): boolean {
  return !/Linux.*AppleWebKit(?!.*Chrom)/.test(globalThis.navigator?.userAgent ?? '');
}

/** A movie's sound by Web Audio, which decodes only whole files. It begins at `start`. */
export async function wholeSound(
  input: MovieInput,
  { bytes, seconds, start }: { bytes: number; seconds: number; start: number },
): Promise<AudioSample[]> {
  if (seconds > MAX_SECONDS || bytes > MAX_FILE_BYTES) {
    throw new FramepipeError(
      'TOO_LARGE',
      `This browser decodes a movie's sound only all at once, for up to ${MAX_SECONDS} s and ${MAX_FILE_BYTES} bytes. Use a shorter movie, or { audio: false }.`,
    );
  }
  const isUrl = typeof input === 'string' || input instanceof URL;
  const file = isUrl ? await fetchOk(input, undefined) : new Blob([input as BlobPart]);
  const sound = await new OfflineAudioContext(1, 1, 48000).decodeAudioData(await file.arrayBuffer());
  return AudioSample.fromAudioBuffer(sound, start);
}
