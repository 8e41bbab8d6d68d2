import { defineFilter, draw } from '../../core/index.js';
import type { Point, Size } from '../../base/geometry.js';
import { aspectOf } from '../geometry/warp.js';
import { CELL_WIDTH, cellCenter, cellOf, NUDGED_UV, reachOf } from './cells.js';

/** Cells are counted in so many, so that a slider seldom needs another framebuffer. */
const BATCH = 64;

/** Fills square cells with the colour at their centres. */
export const pixellate = defineFilter({
  name: 'pixellate',
  params: {
    /** A cell's side, in image widths. */
    fractionalWidthOfAPixel: CELL_WIDTH,
  },
  // Each cell's colour is interpolated once, which leaves a cheaper, exact read for each pixel.
  build({ fractionalWidthOfAPixel }, [image]) {
    const cell = cellOf(fractionalWidthOfAPixel, aspectOf(image));
    const eachAxis = (value: (axis: 0 | 1) => number): Point => [value(0), value(1)];
    const pitch = eachAxis((axis) => Math.max(cell[axis], 1 / image.size[axis]));
    const size: Size = eachAxis((axis) =>
      Math.min(Math.ceil(1 / pitch[axis] / BATCH) * BATCH, image.size[axis]),
    );
    const span = eachAxis((axis) => size[axis] * pitch[axis]);
    const common = {
      alpha: 'premultiplied',
      opaque: image.content === 'opaque',
      fullSize: image.fullSize,
    } as const;
    const colors = draw({
      ...common,
      name: 'pixellate (cells)',
      size,
      inputs: { image: { image, window: [0, 0, ...span], reach: reachOf(cell) } },
      uniforms: { cell },
      glsl: `return image(${cellCenter('imageUv')});`,
    });
    return draw({
      ...common,
      name: 'pixellate',
      size: image.size,
      inputs: {
        colors: {
          image: colors,
          window: [0, 0, 1 / span[0], 1 / span[1]],
          reach: 0,
          sampling: { filter: 'nearest' },
        },
      },
      uniforms: { perPitch: eachAxis((axis) => 1 / pitch[axis]), texel: eachAxis((axis) => 1 / size[axis]) },
      glsl: `return colors((floor(${NUDGED_UV} * perPitch) + 0.5) * texel);`,
    });
  },
});
