import { defineFilter, draw } from '../../core/index.js';
import { countBlocks, inBlocks } from '../reduction/blocks.js';

/**
 * Packs the red of each 2×2 block, row by row, into the four channels of one pixel.
 *
 * The output is half the size, rounded up, and its alpha holds data.
 */
export const colorPacking = defineFilter({
  name: 'colorPacking',
  build: (_, [image]) =>
    draw({
      name: 'colorPacking',
      size: countBlocks(image.size, [2, 2]),
      fullSize: countBlocks(image.fullSize, [2, 2]),
      inputs: { image: inBlocks(image, [2, 2]) },
      alpha: 'data',
      glsl: `vec2 falling = 0.5 / imageSize, rising = vec2(falling.x, -falling.y);
        return vec4(image(imageUv - falling).r, image(imageUv + rising).r, image(imageUv - rising).r, image(imageUv + falling).r);`,
    }),
});
