import { defineFilter, draw } from '../../core/index.js';
import { jumpFlood, OFFSETS, PACKED } from './jump-flood.js';

/**
 * Gives each pixel the colour of the nearest seed, which is any pixel that is not fully transparent.
 *
 * Load seeds without `previewSize`, since single pixels do not survive a reduction.
 */
export const jfaVoronoi = defineFilter({
  name: 'jfaVoronoi',
  params: {
    /** The size of the result. Left out, it is that of the seeds' image. */
    sizeInPixels: { type: 'size', default: undefined },
  },
  build({ sizeInPixels }, [image], { outputSize }) {
    const glsl = 'return image.a > 0.0 ? packOffset(vec2(0.0)) : vec4(0.0);';
    const seeds = draw({ ...PACKED, name: 'jfaVoronoi (seeds)', inputs: { image }, glsl });
    return draw({
      name: 'jfaVoronoi',
      // Scaling afterwards would blend the colours of two cells into a position that is neither's.
      fullSize: outputSize ?? sizeInPixels,
      inputs: {
        image: { image, reach: Infinity, sampling: { filter: 'nearest' } },
        nearest: { ...jumpFlood(seeds, Math.max(...image.size) - 1), reach: 1 },
      },
      alpha: 'premultiplied',
      helpers: [OFFSETS],
      glsl: `vec2 here = (floor(uv * imageSize) + 0.5) / imageSize;
        vec4 seed = image(here + unpackOffset(nearest(here)) / imageSize);
        return seed.a > 0.0 ? seed / seed.a : seed;`,
    });
  },
});
