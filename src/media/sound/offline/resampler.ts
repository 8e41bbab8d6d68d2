import { concat, framesIn, silence, slice, type Planes } from '../pcm.js';

/** Positions between two samples. Every usual rate falls exactly on them on its way to 48 kHz. */
const PHASES = 960;
/** Zero crossings of the sinc on each side. */
const LOBES = 16;
/** As a share of the lower rate's Nyquist frequency. */
const CUTOFF = 0.94;
/** Frames are made this many at a time. */
const GROUP = 4;
const CACHED_KERNELS = 4;

const kernels = /* @__PURE__ */ new Map<number, Float32Array>();

/**
 * A Blackman-windowed sinc, `stretch` times as wide as for upsampling: a row of taps for each phase, with `margin` zeros
 * before and after each.
 */
function kernelFor(stretch: number, taps: number, margin: number): Float32Array {
  if (kernels.has(stretch)) return kernels.get(stretch)!;
  const kernel = new Float32Array((PHASES + 1) * (margin + taps) + margin);
  for (let phase = 0; phase <= PHASES; phase++) {
    const row = Array.from({ length: taps }, (_, tap) => {
      const distance = tap - (taps / 2 - 1) - phase / PHASES;
      const [x, turn] = [(Math.PI * distance * CUTOFF) / stretch, (2 * Math.PI * distance) / taps];
      return (x ? Math.sin(x) / x : 1) * (0.42 + 0.5 * Math.cos(turn) + 0.08 * Math.cos(2 * turn));
    });
    const sum = row.reduce((total, weight) => total + weight);
    kernel.set(
      row.map((weight) => weight / sum),
      phase * (margin + taps) + margin,
    );
  }
  if (kernels.size >= CACHED_KERNELS) kernels.clear();
  kernels.set(stretch, kernel);
  return kernel;
}

/** Takes a stream of mono or stereo to another rate. It adds no delay, and never drifts. */
export class Resampler {
  private readonly taps: number;
  /** How many frames of input a group's last frame may lie after its first. */
  private readonly margin: number;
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
    this.taps = 2 * Math.ceil(LOBES * stretch);
    this.margin = Math.ceil((GROUP - 1) * stretch) + 1;
    this.kernel = kernelFor(stretch, this.taps, this.margin);
    this.pending = silence(numberOfChannels, this.taps / 2 - 1);
  }

  push(planes: Planes): Planes {
    const { step, dropped } = this;
    const input = concat(this.pending, planes);
    const reach = (dropped + framesIn(input) - this.taps - this.margin) / step;
    const output = silence(input.length, GROUP * Math.max(0, Math.floor((reach - this.made) / GROUP)));
    this.convolve(input, output);
    this.made += framesIn(output);
    this.dropped = Math.floor(this.made * step);
    this.pending = slice(input, this.dropped - dropped);
    return output;
  }

  /** Gives what it still holds. */
  flush(): Planes {
    const { pending, taps } = this;
    const left = Math.round((this.dropped + framesIn(pending) - (taps / 2 - 1)) / this.step) - this.made;
    return slice(this.push(silence(pending.length, taps + 3 * this.margin)), 0, Math.max(0, left));
  }

  /** Reading arrays is the whole cost, so a group of frames and both channels share one pass over the input. */
  private convolve(input: Planes, output: Planes): void {
    const { step, margin, kernel, dropped, made } = this;
    const span = this.taps + margin;
    const [inLeft, inRight, left, right] = [input[0]!, input.at(-1)!, output[0]!, output.at(-1)!];
    /** Where the kernel has a frame's weight for the input's frame `first`. */
    const rowOf = (frame: number, first: number): number => {
      const position = (made + frame) * step - dropped;
      const whole = Math.floor(position);
      return (Math.floor((position - whole) * PHASES + 0.5) * span + margin - (whole - first)) | 0;
    };
    for (let frame = 0; frame < left.length; frame += GROUP) {
      const first = Math.floor((made + frame) * step - dropped) | 0;
      const row0 = rowOf(frame, first),
        row1 = rowOf(frame + 1, first),
        row2 = rowOf(frame + 2, first),
        row3 = rowOf(frame + 3, first);
      // prettier-ignore
      let left0 = 0, left1 = 0, left2 = 0, left3 = 0, right0 = 0, right1 = 0, right2 = 0, right3 = 0;
      for (let tap = 0; tap < span; tap++) {
        const fromLeft = inLeft[(first + tap) | 0]!;
        const fromRight = inRight[(first + tap) | 0]!;
        let weight = kernel[(row0 + tap) | 0]!;
        left0 += weight * fromLeft;
        right0 += weight * fromRight;
        weight = kernel[(row1 + tap) | 0]!;
        left1 += weight * fromLeft;
        right1 += weight * fromRight;
        weight = kernel[(row2 + tap) | 0]!;
        left2 += weight * fromLeft;
        right2 += weight * fromRight;
        weight = kernel[(row3 + tap) | 0]!;
        left3 += weight * fromLeft;
        right3 += weight * fromRight;
      }
      left[frame] = left0;
      left[frame + 1] = left1;
      left[frame + 2] = left2;
      left[frame + 3] = left3;
      right[frame] = right0;
      right[frame + 1] = right1;
      right[frame + 2] = right2;
      right[frame + 3] = right3;
    }
  }
}
