import { defineWarp } from '../geometry/warp.js';
import { CELL_CENTER, CELL_WIDTH, planCells } from './cells.js';

/** Fills square cells with the colour at their centres. */
export const pixellate = defineWarp({
  name: 'pixellate',
  params: {
    /** A cell's side, in image widths. */
    fractionalWidthOfAPixel: CELL_WIDTH,
  },
  plan: ({ fractionalWidthOfAPixel }, aspect) => planCells(fractionalWidthOfAPixel, aspect),
  glsl: `return image(${CELL_CENTER});`,
});
