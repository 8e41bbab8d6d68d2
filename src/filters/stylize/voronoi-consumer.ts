import { defineFilter } from '../../core/filter/define-filter.js';

/**
 * Reads the image on input 0 at the positions that the map on input 1 holds. Red and green are x and y within
 * a block of 256 pixels, and blue numbers the block, eight to a row.
 */
export const voronoiConsumer = defineFilter({
  name: 'voronoiConsumer',
  params: {
    /** The size of the image in whose pixels the map counts. Left out, it is the map's own. */
    sizeInPixels: { type: 'size', default: undefined },
  },
  inputs: { image: { reach: Infinity }, map: { sampling: { filter: 'nearest' } } },
  alpha: 'premultiplied',
  opaque: (_, [image]) => image.content === 'opaque',
  uniforms: ({ sizeInPixels }, [, map]) => ({
    block: (sizeInPixels ?? map.fullSize).map((side) => 256 / side),
  }),
  glsl: `int index = int(map.b * 255.0 + 0.5);
    return image((map.rg + vec2(index & 7, index >> 3)) * block);`,
});
