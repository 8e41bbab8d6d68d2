import {
  AudioSample,
  AudioSampleSource,
  canEncodeAudio,
  MkvOutputFormat,
  NullTarget,
  Output,
  Quality,
} from 'mediabunny';

let hasAac: Promise<boolean> | undefined;

/** Opus in WebM. In MP4 it is AAC, unless the platform has no encoder and the page cannot run the spare one. */
export async function soundCodecFor(container: 'mp4' | 'webm'): Promise<'aac' | 'opus'> {
  return container === 'mp4' && (await (hasAac ??= findAac().catch(() => false))) ? 'aac' : 'opus';
}

async function findAac(): Promise<boolean> {
  if (await canEncodeAudio('aac')) return true;
  (await import('@mediabunny/aac-encoder')).registerAacEncoder();
  // It needs WebAssembly and a `blob:` worker. Only trying shows whether a content security policy allows them.
  const output = new Output({ format: new MkvOutputFormat(), target: new NullTarget() });
  const source = new AudioSampleSource({ codec: 'aac', quality: new Quality('high') });
  const data = new Float32Array(1024);
  const silence = new AudioSample({
    data,
    format: 'f32',
    numberOfChannels: 1,
    sampleRate: 48000,
    timestamp: 0,
  });
  output.addAudioTrack(source);
  try {
    await output.start();
    await source.add(silence);
    await output.finalize();
    return true;
  } finally {
    silence.close();
    if (output.state === 'started') await output.cancel();
  }
}
