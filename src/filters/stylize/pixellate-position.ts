import { CENTER, defineWarp } from '../geometry/warp.js';
import { CELL_CENTER, CELL_WIDTH, planCells } from './cells.js';

/** Pixellates the inside of a circle. */
export const pixellatePosition = defineWarp({
  name: 'pixellatePosition',
  params: {
    /** A cell's side, in image widths. */
    fractionalWidthOfAPixel: CELL_WIDTH,
    /** The circle's centre. */
    center: CENTER,
    /** In image widths. */
    radius: { type: 'number', default: 0.25, range: [0, 1] },
  },
  plan: ({ fractionalWidthOfAPixel, center, radius }, aspect) =>
    planCells(fractionalWidthOfAPixel, aspect, { center, radius }),
  glsl: `return image(length((uv - center) * aspect) < radius ? ${CELL_CENTER} : uv);`,
});
