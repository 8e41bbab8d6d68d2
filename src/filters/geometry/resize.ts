import { defineFilter } from '../../core/index.js';
import { FITS, MAX_SIDE, scaleSize, type Size } from '../../base/geometry.js';
import { lanczos } from './lanczos.js';

const SIDE = {
  type: 'integer',
  default: undefined,
  range: [1, 4096],
  limits: [1, MAX_SIDE],
  unit: 'pixels',
} as const;

/** Resamples to a width, a height or a box with Lanczos's kernel, sharply and without aliasing at any ratio. */
export const resize = defineFilter({
  name: 'resize',
  params: {
    /** Left out, it follows from the height. */
    width: SIDE,
    /** Left out, it follows from the width. */
    height: SIDE,
    /** Given both sides, `contain` is the largest size within them, `cover` crops to them and `fill` stretches. */
    fit: { type: 'choice', default: 'contain', options: FITS },
  },
  build({ width = Infinity, height = Infinity, fit }, [image], { outputSize }) {
    const [across, down] = [width / image.fullSize[0], height / image.fullSize[1]];
    const [least, most] = [Math.min(across, down), Math.max(across, down)];
    if (least === Infinity) return outputSize ? lanczos('resize', image, outputSize) : image;
    if (most === Infinity || fit === 'contain')
      return lanczos('resize', image, scaleSize(image.fullSize, least));
    const part: Size = fit === 'cover' ? [across / most, down / most] : [1, 1];
    return lanczos('resize', image, [width, height], [(1 - part[0]) / 2, (1 - part[1]) / 2, ...part]);
  },
});
