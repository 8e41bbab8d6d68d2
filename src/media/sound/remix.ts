import { framesIn, silence, type Planes } from './pcm.js';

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

/**
 * Sound as mono or stereo. Web Audio and mediabunny mix down only 4 and 6 channels. Of 7.1 they keep the first two,
 * and so lose the dialogue.
 */
export function remix(planes: Planes, numberOfChannels: number): Planes {
  if (planes.length === numberOfChannels) return planes;
  const layout = LAYOUTS[planes.length]?.split(' ');
  const mixed = silence(numberOfChannels, framesIn(planes));
  planes.forEach((plane, index) => {
    const [left, right] = SPEAKERS[layout?.[index] ?? (index % 2 ? 'R' : 'L')]!;
    (numberOfChannels === 1 ? [(left + right) / 2] : [left, right]).forEach((weight, channel) => {
      const sum = mixed[channel]!;
      for (let frame = 0; weight && frame < plane.length; frame++) sum[frame]! += weight * plane[frame]!;
    });
  });
  return mixed;
}
