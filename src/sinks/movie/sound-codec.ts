import { canEncodeAudio } from 'mediabunny';
import { runsInBlobWorker } from '../../core/blob-worker.js';

const COMPILES_WASM = 'new WebAssembly.Module(Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0))';

/** Opus in WebM. In MP4 it is AAC, unless the platform has no encoder and the page cannot run the spare one. */
export async function soundCodecFor(container: 'mp4' | 'webm'): Promise<'aac' | 'opus'> {
  return container === 'mp4' && ((await canEncodeAudio('aac')) || (await addAacEncoder())) ? 'aac' : 'opus';
}

async function addAacEncoder(): Promise<boolean> {
  if (!(await runsInBlobWorker(COMPILES_WASM))) return false;
  // The build for script tags leaves it out.
  const encoder = await import('@mediabunny/aac-encoder').catch(() => undefined);
  encoder?.registerAacEncoder();
  return !!encoder;
}
