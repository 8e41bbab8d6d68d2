import { FramepipeError } from '../../base/errors.js';
import { fetchOk } from '../fetch.js';
import { isAddress, type FileData } from '../media-url.js';

/** Ten minutes of stereo take 230 MB. */
const MAX_SECONDS = 600;
const MAX_FILE_BYTES = 2 ** 29;

/** A file's sound by Web Audio, which decodes only whole files. */
export async function decodeWhole(input: FileData, bytes: number, seconds: number): Promise<AudioBuffer> {
  if (seconds > MAX_SECONDS || bytes > MAX_FILE_BYTES) {
    throw new FramepipeError(
      'TOO_LARGE',
      `This browser decodes a file's sound only all at once, for up to ${MAX_SECONDS} s and ${MAX_FILE_BYTES} bytes. Use a shorter file, or { audio: false }.`,
    );
  }
  const file = isAddress(input) ? await fetchOk(input, undefined) : new Blob([input as BlobPart]);
  return new OfflineAudioContext(1, 1, 48000).decodeAudioData(await file.arrayBuffer());
}
