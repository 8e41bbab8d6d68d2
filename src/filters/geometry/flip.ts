import { defineFilter, draw } from '../../core/index.js';
import type { Rect } from '../../base/geometry.js';

/** Mirrors the image. It changes only where the next filter reads, so it costs nothing. */
export const flip = defineFilter({
  name: 'flip',
  params: {
    /** `horizontal` swaps left and right. */
    direction: { type: 'choice', default: 'horizontal', options: ['horizontal', 'vertical', 'both'] },
  },
  build({ direction }, [image]) {
    const [x, y] = [Number(direction !== 'vertical'), Number(direction !== 'horizontal')];
    const window: Rect = [x, y, 1 - 2 * x, 1 - 2 * y];
    return draw({ name: 'flip', inputs: { image: { image, window } } });
  },
});
