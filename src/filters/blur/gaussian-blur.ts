import { defineFilter, draw, scaleOf, type AlphaMode, type Recipe } from '../../core/index.js';
import { toUv, type Size } from '../../base/geometry.js';
import type { Sweep } from '../lanes.js';
import { kernelFor } from './gaussian-kernel.js';
import { along, type Axis } from '../separable.js';
import { weightedSum, type SumOptions, type TapPair } from './weighted-sum.js';

/**
 * Where a shrink's four reads lie, in pixels from their centre, and the variance that they add. Each covers 4×4
 * pixels, so for a block of three that centre lies half a pixel `early`. The offsets are those that alias least.
 */
export const SHRINKS = {
  2: { offset: 0.78, variance: 0.81, early: 0 },
  3: { offset: 5 / 6, variance: 11 / 12, early: 1 / 2 },
  4: { offset: 1, variance: 5 / 4, early: 0 },
} as const;

/** For the tiny passes after a second shrink. Some rasterisers round 8-bit reads down, which adds up. */
const FINE = 'rgba16f';

/** Enlarging often lands exactly between two levels. Reading a hair aside makes tiles round that as the whole does. */
export const NUDGE = [1e-3, 6e-4] as const;

type Step = keyof typeof SHRINKS;

/** A true Gaussian, clamped to the edge, at a cost that falls as it widens. */
export const gaussianBlur = defineFilter({
  name: 'gaussianBlur',
  params: {
    /** The standard deviation, σ. */
    blurRadiusInPixels: { type: 'number', default: 2, range: [0, 40], limits: [0, 1e5], unit: 'pixels' },
    /** If set, σ as a share of the width, in place of `blurRadiusInPixels`. */
    blurRadiusAsFractionOfImageWidth: {
      type: 'number',
      default: undefined,
      range: [0, 0.1],
      limits: [0, 10],
    },
    /** The same as a share of the height. The width's comes first. */
    blurRadiusAsFractionOfImageHeight: {
      type: 'number',
      default: undefined,
      range: [0, 0.1],
      limits: [0, 10],
    },
    /** Multiplies σ. No pixel is skipped. */
    texelSpacingMultiplier: { type: 'number', default: 1, range: [1, 4], limits: [0, 100] },
    /** The result of blurring this many times, at the cost of once. */
    blurPasses: { type: 'integer', default: 1, range: [1, 4], limits: [1, 100] },
  },
  build(params, [image]) {
    const { blurRadiusAsFractionOfImageWidth: ofWidth, blurRadiusAsFractionOfImageHeight: ofHeight } = params;
    const [width, height] = image.fullSize;
    const radius = ofWidth ? ofWidth * width : ofHeight ? ofHeight * height : params.blurRadiusInPixels;
    const sigma = radius * params.texelSpacingMultiplier * Math.sqrt(params.blurPasses);
    return gaussian(image, sigma);
  },
});

interface GaussianOptions {
  /** Errors of a level or two cannot be seen, but they can move a detector's ridge or peak by a pixel. */
  readonly strict?: boolean;
  /** Runs the pass across and the pass down, in a way of the caller's own. */
  readonly sweep?: (image: Recipe, sweeps: readonly Sweep[]) => Recipe;
}

const inTurn = (image: Recipe, sweeps: readonly Sweep[]): Recipe =>
  sweeps.reduce((input, [, run]) => run(input), image);

/** Shrinks, blurs the small image, and enlarges it. `fullSigma` is in full-size pixels. */
export function gaussian(
  image: Recipe,
  fullSigma: number,
  { strict = false, sweep = inTurn }: GaussianOptions = {},
): Recipe {
  const sigma = fullSigma * scaleOf(image);
  let reduced = image;
  let factor = 1;
  let border = 0;
  let early = 0;
  let variance = sigma ** 2;
  const steps = shrinkSteps(largestReduction(sigma, strict));

  const format = steps.length > 1 ? FINE : undefined;
  // A caller's sweeps work on data. So must the shrinks then, to be the same shader.
  const alpha = sweep === inTurn ? 'premultiplied' : 'data';
  for (const step of steps) {
    [reduced, border] = shrink(reduced, step, border, alpha);
    variance -= SHRINKS[step].variance * factor ** 2;
    early = (early + SHRINKS[step].early) / step;
    factor *= step;
  }
  if (factor > 1) variance -= enlargingVariance(factor);
  // Past 2.5σ the tail holds under two levels of the hardest edge. Small passes can afford more of it.
  const extent = factor > 4 ? 4 : strict || factor === 4 ? 3.25 : 2.5;
  // A kernel that is centred between two pixels wastes no half of a read, and enlarging can move the image back.
  // At an odd factor that would enlarge some pixels with no blur at all, which shows.
  const shift = factor % 2 ? 0 : 0.5;
  const { middle, pairs } = kernelFor(Math.sqrt(variance) / factor, extent, shift);
  const pass = (axis: Axis, name: string, options?: SumOptions): Sweep => [
    axis,
    (input) =>
      weightedSum(
        `gaussianBlur (${name})`,
        input,
        pairs.map(([offset, weight]) => [...along(axis, offset), weight]),
        { ...options, middle, window: toUv([...along(axis, shift), ...input.size], input.size) },
      ),
  ];
  // Two reads across and then two down are no fewer than four at once.
  const blurred =
    pairs.length === 1 && !middle && sweep === inTurn
      ? weightedSum('gaussianBlur (both ways)', reduced, cornersAt(pairs[0]![0]), {
          window: toUv([shift, shift, ...reduced.size], reduced.size),
        })
      : sweep(reduced, [pass(0, 'across', { format }), pass(1, 'down')]);

  const start = (axis: Axis): number => (factor > 1 ? border + early - shift + NUDGE[axis] : 0);
  const window = toUv([start(0), start(1), image.size[0] / factor, image.size[1] / factor], blurred.size);
  // Naming a sampling keeps the last pass apart even at full size, so the shaders below are the same at any σ.
  const inputs = { image: { image: blurred, window, sampling: { wrap: 'clamp' } } } as const;
  return draw({ name: 'gaussianBlur', size: image.size, fullSize: image.fullSize, inputs });
}

/** Enlarging is a tent blur, which does this much of the work. */
export const enlargingVariance = (factor: number): number => (factor ** 2 + 0.5) / 6;

/**
 * Enlarging shows if σ is left much under 1.7 reduced pixels. At a third, where passes are expensive, it may be 4/3.
 * At a half every pixel lies equally far from a reduced one, so the enlarging's blur is even and is undone exactly.
 */
function largestReduction(sigma: number, strict: boolean): number {
  return Math.max(sigma / 1.7, Math.min(3, sigma * 0.75), strict ? 0 : Math.min(2, sigma));
}

/** Largest first, with a product as near `most` as it can be. */
function shrinkSteps(most: number): Step[] {
  if (most < 6) return most < 2 ? [] : [Math.min(4, Math.floor(most)) as Step];
  return most < 8 ? [3, 2] : [4, ...shrinkSteps(most / 4)];
}

/**
 * Averages exact blocks of pixels, whatever the size, and adds a border whose outermost pixels hold the
 * image's very edge. Clamping to them then gives what clamping at full size would.
 */
export function shrink(image: Recipe, step: Step, inner: number, alpha: AlphaMode): [Recipe, border: number] {
  // A small block's reads reach past it, which from the first pixel of border would be inside the image.
  const border = inner && step < 4 ? 2 : 1;
  const side = (axis: 0 | 1): number => Math.ceil((image.size[axis] - 2 * inner) / step) + 2 * border;
  const size: Size = [side(0), side(1)];
  const { offset, early } = SHRINKS[step];
  const start = inner - border * step - early;
  const window = toUv([start, start, size[0] * step, size[1] * step], image.size);
  const format = inner ? FINE : undefined;
  return [
    weightedSum('gaussianBlur (shrink)', image, cornersAt(offset), { size, window, format, alpha }),
    border,
  ];
}

/** Four reads that weigh 4×4 pixels. */
function cornersAt(offset: number): TapPair[] {
  return [-offset, offset].map((x) => [x, offset, 0.25]);
}
