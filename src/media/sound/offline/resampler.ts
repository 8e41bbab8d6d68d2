import { concat, framesIn, silence, slice, type Planes } from '../pcm.js';

/** Positions between two samples. Every usual rate falls exactly on them on its way to 48 kHz. */
const PHASES = 960;
/** Zero crossings of the sinc on each side. */
const LOBES = 16;
/** As a share of the lower rate's Nyquist frequency. */
const CUTOFF = 0.94;
const CACHED_KERNELS = 4;

const kernels = /* @__PURE__ */ new Map<number, Float32Array>();

/** A Blackman-windowed sinc, `stretch` times as wide as for upsampling: a row of taps for each phase. */
function kernelFor(stretch: number, taps: number): Float32Array {
  if (kernels.has(stretch)) return kernels.get(stretch)!;
  const kernel = new Float32Array((PHASES + 1) * taps);
  for (let phase = 0; phase <= PHASES; phase++) {
    const row = Array.from({ length: taps }, (_, tap) => {
      const distance = tap - (taps / 2 - 1) - phase / PHASES;
      const [x, turn] = [(Math.PI * distance * CUTOFF) / stretch, (2 * Math.PI * distance) / taps];
      return (x ? Math.sin(x) / x : 1) * (0.42 + 0.5 * Math.cos(turn) + 0.08 * Math.cos(2 * turn));
    });
    const sum = row.reduce((total, weight) => total + weight);
    row.forEach((weight, tap) => (kernel[phase * taps + tap] = weight / sum));
  }
  if (kernels.size >= CACHED_KERNELS) kernels.clear();
  kernels.set(stretch, kernel);
  return kernel;
}

/** Takes a stream of mono or stereo to another rate. It adds no delay, and never drifts. */
export class Resampler {
  private readonly taps: number;
  private readonly kernel: Float32Array;
  private pending: Planes;
  /** How many frames have been let go of, and how many given out. */
  private dropped = 0;
  private made = 0;

  /** `step` is how many frames go in for each that comes out. */
  constructor(
    private readonly step: number,
    numberOfChannels: number,
  ) {
    const stretch = Math.max(1, step);
    this.taps = 4 * Math.ceil((LOBES * stretch) / 2);
    this.kernel = kernelFor(stretch, this.taps);
    this.pending = silence(numberOfChannels, this.taps / 2 - 1);
  }

  push(planes: Planes): Planes {
    const { step, taps, kernel, dropped, made } = this;
    const input = concat(this.pending, planes);
    // The margin keeps a position that rounds up to a whole frame from reading past the end.
    const count = Math.max(0, Math.ceil((dropped + framesIn(input) - taps + 1 - 1e-4) / step) - made);
    const output = silence(input.length, count);
    // Both channels go through one loop, which halves the reads of the kernel.
    const [inLeft, inRight, left, right] = [input[0]!, input.at(-1)!, output[0]!, output.at(-1)!];
    for (let frame = 0; frame < count; frame++) {
      const position = (made + frame) * step - dropped;
      const first = Math.floor(position) | 0;
      const row = (Math.round((position - first) * PHASES) * taps) | 0;
      let sumLeft = 0;
      let sumRight = 0;
      // Four taps at a time takes a third less time.
      for (let tap = row, at = first; tap < row + taps; tap += 4, at += 4) {
        const w0 = kernel[tap]!;
        const w1 = kernel[tap + 1]!;
        const w2 = kernel[tap + 2]!;
        const w3 = kernel[tap + 3]!;
        sumLeft += w0 * inLeft[at]! + w1 * inLeft[at + 1]! + w2 * inLeft[at + 2]! + w3 * inLeft[at + 3]!;
        sumRight += w0 * inRight[at]! + w1 * inRight[at + 1]! + w2 * inRight[at + 2]! + w3 * inRight[at + 3]!;
      }
      left[frame] = sumLeft;
      right[frame] = sumRight;
    }
    this.made += count;
    this.dropped = Math.floor(this.made * step);
    this.pending = slice(input, this.dropped - dropped);
    return output;
  }

  /** Gives what it still holds. */
  flush(): Planes {
    return this.push(silence(this.pending.length, this.taps / 2));
  }
}
