import { canEncodeAudio, Quality } from 'mediabunny';
import { FramepipeError } from '../../base/errors.js';
import { readsAudioData } from '../../media/sound/audio-data.js';
import { runsInBlobWorker } from '../../media/blob-worker.js';
import type { WriterSettings } from './options.js';
import { addUnmeasuredOpus } from './unmeasured-opus.js';

const COMPILES_WASM = 'new WebAssembly.Module(Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0))';

/** The rates that every encoder of the codec takes, the preferred one first. */
const SAMPLE_RATES = { aac: [48000, 44100], opus: [48000] };

export interface SoundFormat {
  readonly codec: keyof typeof SAMPLE_RATES;
  readonly quality: Quality;
  readonly sampleRate: number;
  readonly numberOfChannels: number;
}

/** Opus in WebM. In MP4 it is AAC, unless the platform has no encoder and the page cannot run the spare one. */
export async function soundFormatFor(
  { container, audioBitrate }: WriterSettings,
  { sampleRate = 0, numberOfChannels = 2 }: { sampleRate?: number; numberOfChannels?: number } = {},
): Promise<SoundFormat> {
  const formatIn = (codec: SoundFormat['codec']): SoundFormat => ({
    codec,
    quality: new Quality(audioBitrate ? { bitrate: audioBitrate } : 'high'),
    sampleRate: SAMPLE_RATES[codec].includes(sampleRate) ? sampleRate : SAMPLE_RATES[codec][0]!,
    numberOfChannels: Math.min(numberOfChannels, 2),
  });
  // An encoder may take only a few bitrates, so it is asked about the very one.
  const encodes = ({ codec, ...options }: SoundFormat): Promise<boolean> => canEncodeAudio(codec, options);
  const [aac, opus] = [formatIn('aac'), formatIn('opus')];
  // mediabunny reads back what the platform's encoders make, to measure their delay.
  if (container === 'mp4' && ((readsAudioData() && (await encodes(aac))) || (await addAacEncoder())))
    return aac;
  if (await encodes(opus)) {
    if (!readsAudioData()) addUnmeasuredOpus();
    return opus;
  }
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
