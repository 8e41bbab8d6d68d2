import { toUv, type Rect } from '../../base/geometry.js';
import { scaleOf, type ReadOptions, type Recipe } from '../../core/index.js';
import { enlargingVariance, gaussian, NUDGE, shrink, SHRINKS } from './gaussian-blur.js';

/** An image as the means of its blocks, for a filter that works on several blurs and enlarges only once. */
export interface Blocks {
  /** In pixels. */
  readonly side: number;
  readonly means: Recipe;
  /** The part of the image, in 0…1, that the blocks cover. With their border it is more than all of it. */
  readonly window: Rect;
  /** Blurs an image of blocks by as much as makes, once it is enlarged, the whole Gaussian. */
  blur(blocks: Recipe): Recipe;
  enlarged(blocks: Recipe): ReadOptions;
}

/** They are larger than `gaussian` would take, so the enlarging shows a little on the hardest edges. */
export function blocksFor(image: Recipe, fullSigma: number): Blocks {
  const sigma = fullSigma * scaleOf(image);
  const side = sigma >= 4.5 ? 4 : sigma >= 2 ? 2 : 1;
  const [means, border] = side === 1 ? [image, 0] : shrink(image, side, 0, 'premultiplied');
  const done = side === 1 ? 0 : SHRINKS[side].variance + enlargingVariance(side);
  const [width, height] = means.size;
  const [left, top] = NUDGE.map((nudge) => border * (1 + nudge)) as [number, number];
  return {
    side,
    means,
    window: toUv([-border * side, -border * side, width * side, height * side], image.size),
    blur: (blocks) => gaussian(blocks, Math.sqrt(sigma ** 2 - done) / side / scaleOf(blocks)),
    enlarged: (blocks) => ({
      image: blocks,
      window: toUv([left, top, image.size[0] / side, image.size[1] / side], means.size),
      sampling: { wrap: 'clamp' },
    }),
  };
}
