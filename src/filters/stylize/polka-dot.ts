import { defineWarp } from '../geometry/warp.js';
import { CELL_CENTER, CELL_WIDTH, planCells } from './cells.js';

/** A grid of coloured dots on black. */
export const polkaDot = defineWarp({
  name: 'polkaDot',
  params: {
    /** A cell's side, in image widths. */
    fractionalWidthOfAPixel: CELL_WIDTH,
    /** A dot's diameter, as a share of its cell. */
    dotScaling: { type: 'number', default: 0.9, range: [0, 1], limits: [0, 100] },
  },
  patterned: true,
  plan: ({ fractionalWidthOfAPixel, dotScaling }, aspect) =>
    planCells(fractionalWidthOfAPixel, aspect, { dotScaling }),
  glsl: `vec2 middle = ${CELL_CENTER};
    vec4 color = image(middle);
    return vec4(color.rgb * step(length((uv - middle) * aspect), 0.5 * dotScaling * cell.x), color.a);`,
});
