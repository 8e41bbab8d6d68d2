import { framesIn, type Planes } from '../pcm.js';

/** 1 dB below full scale, which leaves room for what a lossy codec adds. */
const CEILING = 0.891;
/** The gain is set at this spacing, and moves in a straight line between: about 5 ms. */
const STEP_FRAMES = 256;
/** The time constant by which the gain comes back. It is slow enough not to distort bass. */
const RELEASE_SECONDS = 0.15;

/** It also silences samples that are not numbers, which would leave the gain one for good. */
function peakOf(planes: Planes, start: number): number {
  let peak = 0;
  for (const plane of planes) {
    for (let frame = start; frame < start + STEP_FRAMES; frame++) {
      const size = Math.abs(plane[frame]!);
      if (size <= peak) continue;
      if (size < Infinity) peak = size;
      else plane[frame] = 0;
    }
  }
  return peak;
}

/** Turns sound down just before it would pass the ceiling. Sound that never does is left exactly as it is. */
export class Limiter {
  private readonly recovery: number;
  private gain?: number;

  constructor(sampleRate: number) {
    this.recovery = Math.exp(-STEP_FRAMES / sampleRate / RELEASE_SECONDS);
  }

  /** Changes `block` in place. `next` is the one that follows it. */
  limit(block: Planes, next: Planes): void {
    const length = framesIn(block);
    let allowed = Math.min(1, CEILING / peakOf(block, 0));
    for (let start = 0; start < length; start += STEP_FRAMES) {
      const end = start + STEP_FRAMES;
      const allowedNext = Math.min(1, CEILING / (end < length ? peakOf(block, end) : peakOf(next, 0)));
      const from = this.gain ?? allowed;
      const released = from > 0.9999 ? 1 : 1 - (1 - from) * this.recovery;
      const to = (this.gain = Math.min(allowed, allowedNext, released));
      allowed = allowedNext;
      if (from === 1 && to === 1) continue;
      for (const plane of block)
        for (let frame = 0; frame < STEP_FRAMES; frame++)
          plane[start + frame]! *= from + ((to - from) * frame) / STEP_FRAMES;
    }
  }
}
