// The inputs of examples/edit.ts, and what each of its frames must show. For Node and the browser alike.
import { beepingClip } from './beeps.js';

/** ffmpeg's arguments for each file. */
export const EDIT_FILES = {
  film: beepingClip(48, { rate: 24 }),
  tv: beepingClip(50, { rate: 25 }),
  phone: beepingClip(60, { rate: 30 }),
  sticker: [[['-f', 'lavfi', '-i', 'color=red:s=16x16:r=10:d=0.3', 'in.gif']]],
  music: [[['-f', 'lavfi', '-i', 'aevalsrc=0.1*sin(2*PI*200*t):d=1:s=44100', 'in.wav']]],
};

/** For each frame, the number that is burnt into it, or nothing during a transition. */
export const EDIT_NUMBERS = Array.from({ length: 78 }, (_, frame) => {
  if (frame <= 24) return 12 + Math.floor((frame * 24) / 30);
  if (frame >= 30 && frame <= 48) return Math.floor(((frame - 24) * 25) / 30);
  return frame >= 54 ? 2 * (frame - 48) : undefined;
});

/** The top row of the square that the movies fill. */
export function topRowOf({ data }) {
  return { width: 360, height: 1, data: data.subarray(4 * 140, 4 * 500) };
}

/** In levels, over all samples. An encoder leaves a little at sharp edges. */
export function meanDifference(a, b) {
  let sum = 0;
  for (let at = 0; at < a.data.length; at++) sum += Math.abs(a.data[at] - b.data[at]);
  return sum / a.data.length;
}
