import { defineWarp } from '../geometry/warp.js';
import { LUMINANCE } from '../luminance.js';
import { CELL_CENTER, CELL_WIDTH, planCells } from './cells.js';

/** Black dots on white, larger where the image is darker, as in newsprint. */
export const halftone = defineWarp({
  name: 'halftone',
  params: {
    /** A cell's side, in image widths. */
    fractionalWidthOfAPixel: { ...CELL_WIDTH, default: 0.01 },
  },
  patterned: true,
  helpers: [LUMINANCE],
  plan: ({ fractionalWidthOfAPixel }, aspect) => planCells(fractionalWidthOfAPixel, aspect),
  glsl: `vec2 middle = ${CELL_CENTER};
    vec4 color = image(middle);
    float darkness = 1.0 - luminance(color.rgb) / max(color.a, 1e-4);
    float paper = step(0.5 * darkness * cell.x, length((uv - middle) * aspect) + 1e-7);
    return vec4(vec3(paper), 1.0) * color.a;`,
});
