import { canEncodeAudio } from 'mediabunny';
import { readsAudioData } from '../../core/audio-data.js';
import { runsInBlobWorker } from '../../core/blob-worker.js';
import { FramepipeError } from '../../core/errors.js';

const COMPILES_WASM = 'new WebAssembly.Module(Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0))';

/** Opus in WebM. In MP4 it is AAC, unless the platform has no encoder and the page cannot run the spare one. */
export async function soundCodecFor(container: 'mp4' | 'webm'): Promise<'aac' | 'opus'> {
  // mediabunny reads back what the platform's encoders make, to measure their delay.
  const encodes = async (codec: 'aac' | 'opus'): Promise<boolean> =>
    readsAudioData() && canEncodeAudio(codec);
  if (container === 'mp4' && ((await encodes('aac')) || (await addAacEncoder()))) return 'aac';
  if (await encodes('opus')) return 'opus';
  throw new FramepipeError(
    'UNSUPPORTED',
    `Nothing here encodes sound for ${container}. Use ${container === 'webm' ? "the container 'mp4', or " : ''}{ audio: false }.`,
  );
}

async function addAacEncoder(): Promise<boolean> {
  if (!(await runsInBlobWorker(COMPILES_WASM))) return false;
  // The build for script tags leaves it out.
  const encoder = await import('@mediabunny/aac-encoder').catch(() => undefined);
  encoder?.registerAacEncoder();
  return !!encoder;
}
