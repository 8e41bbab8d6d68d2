import { defineFilter, draw, type Recipe } from '../../core/index.js';
import { exactly } from './blocks.js';
import { countLevels, HISTOGRAM_TYPE, LEVELS, type HistogramType } from './count-levels.js';

/** Pixels counted at each of 256 levels. Channels that were not asked for are all zero. */
export type Histogram = Record<'red' | 'green' | 'blue' | 'luminance', Uint32Array>;

/**
 * Counts the straight colour of every pixel that is not fully transparent. `measure` gives the counts, as a
 * {@link Histogram}.
 *
 * Luminance is rounded down to a level. The picture is 256×3, with a byte for each count in its middle row, scaled
 * down if any is over 255. `histogramGenerator` charts it.
 */
export const histogram = defineFilter({
  name: 'histogram',
  params: {
    /** Which channels to count. */
    histogramType: HISTOGRAM_TYPE,
    /** Counts one pixel in so many, but never fewer than 65,536. */
    downsamplingFactor: { type: 'integer', default: 1, range: [1, 32], limits: [1, 1e6] },
  },
  build({ histogramType, downsamplingFactor }, [image]) {
    const { total, parts } = countLevels(image, histogramType, downsamplingFactor);
    return { image: chart(total, histogramType), data: parts };
  },
  decode(values): Histogram {
    const channel = (index: number): Uint32Array => {
      const bins = new Uint32Array(LEVELS);
      for (let texel = 0; texel < values.length / 4; texel++)
        bins[texel % LEVELS]! += values[texel * 4 + index]!;
      return bins;
    };
    return { red: channel(0), green: channel(1), blue: channel(2), luminance: channel(3) };
  },
});

function chart(counts: Recipe, type: HistogramType): Recipe {
  return draw({
    name: 'histogram',
    size: [LEVELS, 3],
    fullSize: [LEVELS, 3],
    inputs: { counts: exactly(counts, Infinity) },
    alpha: 'premultiplied',
    opaque: true,
    glsl: `vec4 tallest = vec4(255.0);
      for (float level = 0.5; level < countsSize.x; level++) tallest = max(tallest, counts(vec2(level / countsSize.x, 0.5)));
      float scale = float(abs(uv.y - 0.5) < 0.25) / max(max(tallest.r, tallest.g), max(tallest.b, tallest.a));
      return vec4(counts(uv).${type === 'luminance' ? 'aaa' : 'rgb'} * scale, 1.0);`,
  });
}
