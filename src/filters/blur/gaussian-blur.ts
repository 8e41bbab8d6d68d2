import { defineFilter } from '../../core/filter/define-filter.js';
import { toUv, type Size } from '../../core/geometry.js';
import { draw } from '../../core/recipe/draw.js';
import { scaleOf, type Recipe } from '../../core/recipe/recipe.js';
import { weightedSum, type WeightedTap } from './weighted-sum.js';

/** Where a shrink's four reads lie, in pixels from its block's centre, and the variance that they add. */
const SHRINKS = {
  2: { offset: 3 / 4, variance: 3 / 4 },
  3: { offset: 2 / 3, variance: 2 / 3 },
  4: { offset: 1, variance: 5 / 4 },
} as const;

/** For the tiny passes after a second shrink. Some rasterisers round 8-bit reads down, which adds up. */
const FINE = 'rgba16f';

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
    /** Spreads the taps, as GPUImage does. A wider σ looks better and costs no more. */
    texelSpacingMultiplier: { type: 'number', default: 1, range: [1, 4], limits: [0, 100] },
    /** The result of blurring this many times, at the cost of once. */
    blurPasses: { type: 'integer', default: 1, range: [1, 4], limits: [1, 100] },
  },
  build(params, [image]) {
    const { blurRadiusAsFractionOfImageWidth: ofWidth, blurRadiusAsFractionOfImageHeight: ofHeight } = params;
    const [width, height] = image.fullSize;
    const radius = ofWidth ? ofWidth * width : ofHeight ? ofHeight * height : params.blurRadiusInPixels;
    return gaussian(
      image,
      radius * Math.sqrt(params.blurPasses) * scaleOf(image),
      params.texelSpacingMultiplier,
    );
  },
});

/** Blurs by `sigma` of the image's own pixels: shrinks, blurs the small image, and enlarges it. */
function gaussian(image: Recipe, sigma: number, spacing: number): Recipe {
  let reduced = image;
  let factor = 1;
  let variance = sigma ** 2;
  const steps = shrinkSteps(largestReduction(sigma));

  const format = steps.length > 1 ? FINE : undefined;
  for (const step of steps) {
    reduced = shrink(reduced, step, reduced !== image);
    variance -= SHRINKS[step].variance * factor ** 2;
    factor *= step;
  }
  // Enlarging is a tent blur, so that much is done already too.
  variance -= (factor ** 2 + (factor % 2 ? -1 : 0.5)) / 6;
  const kernel = kernelFor(Math.sqrt(variance) / factor);
  const across = weightedSum(
    'gaussianBlur (across)',
    reduced,
    kernel.map(([offset, weight]) => [offset * spacing, 0, weight]),
    { format },
  );
  const blurred = weightedSum(
    'gaussianBlur (down)',
    across,
    kernel.map(([offset, weight]) => [0, offset * spacing, weight]),
  );

  const border = Number(reduced !== image);
  const window = toUv([border, border, image.size[0] / factor, image.size[1] / factor], blurred.size);
  // Naming a sampling keeps the last pass apart even at full size, so the shaders below are the same at any σ.
  const inputs = { image: { image: blurred, window, sampling: { wrap: 'clamp' } } } as const;
  return draw({ name: 'gaussianBlur', size: image.size, fullSize: image.fullSize, inputs });
}

/** Enlarging shows if σ is left much under 1.7 reduced pixels. Up to a third, where passes are dear, it may be 4/3. */
function largestReduction(sigma: number): number {
  return Math.max(sigma / 1.7, Math.min(3, sigma * 0.75));
}

/** Largest first, with a product as near `most` as it can be. */
function shrinkSteps(most: number): Step[] {
  if (most < 6) return most < 2 ? [] : [Math.min(4, Math.floor(most)) as Step];
  return most < 8 ? [3, 2] : [4, ...shrinkSteps(most / 4)];
}

/**
 * Averages exact blocks of pixels, whatever the size, and adds a border of one pixel that holds the
 * image's very edge. Clamping to that border then gives what clamping at full size would.
 */
function shrink(image: Recipe, step: Step, hasBorder: boolean): Recipe {
  const border = Number(hasBorder);
  const side = (axis: 0 | 1): number => Math.ceil((image.size[axis] - 2 * border) / step) + 2;
  const size: Size = [side(0), side(1)];
  const window = toUv([border - step, border - step, size[0] * step, size[1] * step], image.size);
  const { offset } = SHRINKS[step];
  const taps = [-offset, offset].flatMap((y) => [-offset, offset].map((x): WeightedTap => [x, y, 0.25]));
  return weightedSum('gaussianBlur (shrink)', image, taps, {
    size,
    window,
    format: hasBorder ? FINE : undefined,
  });
}

/** Beside the centre, each tap falls between two pixels, so that one bilinear read weighs both. */
function kernelFor(sigma: number): [offset: number, weight: number][] {
  const weightAt = (offset: number): number => Math.exp(-((offset / sigma) ** 2) / 2);
  const taps: [number, number][] = [[0, 1]];
  for (const near of sigma < 1.4 ? [1, 3] : [1, 3, 5, 7]) {
    const weight = weightAt(near) + weightAt(near + 1);
    const offset = near + (weightAt(near + 1) / weight || 0);
    taps.push([-offset, weight], [offset, weight]);
  }
  const total = taps.reduce((sum, [, weight]) => sum + weight, 0);
  return taps.map(([offset, weight]) => [offset, weight / total]);
}
