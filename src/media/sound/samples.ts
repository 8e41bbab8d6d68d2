// What both playing and writing do to sound. It imports mediabunny, so only code that loads late may import it.
import { AudioSample } from 'mediabunny';

type Weights = readonly [left: number, right: number];

const HALF_POWER = Math.SQRT1_2;
const SPEAKERS: Record<string, Weights> = {
  M: [1, 1],
  L: [1, 0],
  R: [0, 1],
  C: [HALF_POWER, HALF_POWER],
  LFE: [0, 0],
  SL: [HALF_POWER, 0],
  SR: [0, HALF_POWER],
  BC: [0.5, 0.5],
};

/** By number of channels, in WAVE's order, which decoders follow. Any others are taken as pairs. */
const LAYOUTS: Partial<Record<number, string>> = {
  1: 'M',
  3: 'L R C',
  4: 'L R SL SR',
  5: 'L R C SL SR',
  6: 'L R C LFE SL SR',
  7: 'L R C LFE BC SL SR',
  8: 'L R C LFE SL SR SL SR',
};

/** A copy of the part of a sample between two times, if there is one. */
export function partOf(sample: AudioSample, from: number, to: number): AudioSample | undefined {
  const frameAt = (time: number): number => Math.round((time - sample.timestamp) * sample.sampleRate);
  const [first, end] = [Math.max(0, frameAt(from)), Math.min(sample.numberOfFrames, frameAt(to))];
  return first < end ? sample.trim(first, end) : undefined;
}

/**
 * A copy of a sample as mono or stereo, in interleaved floats. Web Audio and mediabunny mix down only 4 and 6
 * channels. Of 7.1 they keep the first two, and so lose the dialogue.
 */
export function mixed(sample: AudioSample, numberOfChannels: number): AudioSample {
  const { numberOfFrames, sampleRate, timestamp } = sample;
  const layout = LAYOUTS[sample.numberOfChannels]?.split(' ');
  const plane = new Float32Array(numberOfFrames);
  const data = new Float32Array(numberOfFrames * numberOfChannels);
  for (let planeIndex = 0; planeIndex < sample.numberOfChannels; planeIndex++) {
    sample.copyTo(plane, { planeIndex, format: 'f32-planar' });
    const [left, right] = SPEAKERS[layout?.[planeIndex] ?? (planeIndex % 2 ? 'R' : 'L')]!;
    (numberOfChannels === 1 ? [(left + right) / 2] : [left, right]).forEach((weight, channel) => {
      for (let frame = 0; weight && frame < numberOfFrames; frame++)
        data[frame * numberOfChannels + channel]! += weight * plane[frame]!;
    });
  }
  return new AudioSample({ data, format: 'f32', numberOfChannels, sampleRate, timestamp });
}
