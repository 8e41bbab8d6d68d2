// Between our blocks and mediabunny's samples. Only code that loads late may import it.
import { AudioSample } from 'mediabunny';
import { framesIn, silence, type PcmBlock } from './pcm.js';

/** Closes the sample. */
export function takeBlock(sample: AudioSample): PcmBlock {
  try {
    const channels = silence(sample.numberOfChannels, sample.numberOfFrames);
    channels.forEach((plane, planeIndex) => sample.copyTo(plane, { planeIndex, format: 'f32-planar' }));
    return { time: sample.timestamp, sampleRate: sample.sampleRate, channels };
  } finally {
    sample.close();
  }
}

/** Interleaved, which every encoder takes. */
export function sampleOf({ time, sampleRate, channels }: PcmBlock): AudioSample {
  const numberOfChannels = channels.length;
  const data = new Float32Array(framesIn(channels) * numberOfChannels);
  channels.forEach((plane, channel) => {
    for (let frame = 0; frame < plane.length; frame++)
      data[frame * numberOfChannels + channel] = plane[frame]!;
  });
  return new AudioSample({ data, format: 'f32', numberOfChannels, sampleRate, timestamp: time });
}
