import { defineFilter } from '../../core/index.js';

/**
 * Reads the image on input 0 at the positions that the map on input 1 holds, which fills Voronoi cells from a
 * picture.
 *
 * Colour the seed at pixel (x, y) with its own position, `[x % 256, y % 256, (x >> 8) + 8 * (y >> 8)]`, and pipe
 * the seeds through `jfaVoronoi` to input 1. That allows a seed image of up to 2048×8192, which is stretched over
 * the picture.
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
