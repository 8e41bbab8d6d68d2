import { defineFilter } from '../../core/filter/define-filter.js';
import { draw } from '../../core/recipe/draw.js';
import type { Recipe } from '../../core/recipe/recipe.js';
import { LUMINANCE } from '../luminance.js';

const LEVELS = 256;
const CHANNELS = ['red', 'green', 'blue', 'luminance'] as const;
type HistogramType = 'rgb' | (typeof CHANNELS)[number];

/** Half floats count exactly to here, so each row of bins takes only this many samples. */
const SAMPLES_PER_ROW = 2048;
/** Skipping pixels of an image this small would save nothing and lose accuracy. */
const ALWAYS_COUNTED = 256 * 256;

/** Pixels counted at each level. Channels that were not asked for are all zero. */
export type Histogram = Record<(typeof CHANNELS)[number], Uint32Array>;

/**
 * Counts the straight colour of every pixel that is not fully transparent. `measure` gives the counts.
 * The picture is 256×3, with a byte for each count in its middle row, scaled down if any is over 255.
 */
export const histogram = defineFilter({
  name: 'histogram',
  params: {
    histogramType: { type: 'choice', options: ['rgb', ...CHANNELS], default: 'rgb' },
    /** Counts one pixel in so many, but never fewer than 65,536. */
    downsamplingFactor: { type: 'integer', default: 16, range: [1, 32], limits: [1, 1e6] },
  },
  build({ histogramType, downsamplingFactor }, [image]) {
    const pixels = image.size[0] * image.size[1];
    const stride = Math.max(1, Math.min(downsamplingFactor, Math.floor(pixels / ALWAYS_COUNTED)));
    const counts = sumRows(scatter(image, histogramType, stride));
    return { image: chart(counts, histogramType), data: counts };
  },
  decode(values): Histogram {
    const channel = (index: number): Uint32Array =>
      Uint32Array.from({ length: LEVELS }, (_, level) => values[level * 4 + index]!);
    return { red: channel(0), green: channel(1), blue: channel(2), luminance: channel(3) };
  },
});

/** Draws one point for each sample and channel, at its level, and lets the blend unit add them up. */
function scatter(image: Recipe, type: HistogramType, stride: number): Recipe {
  const samples = Math.floor((image.size[0] * image.size[1]) / stride);
  const rows = Math.ceil(samples / SAMPLES_PER_ROW);
  const [first, channels] = type === 'rgb' ? [0, 3] : [CHANNELS.indexOf(type), 1];
  const vertex = `int index = gl_VertexID / int(channels), channel = int(first) + gl_VertexID % int(channels);
    // A fixed stride would fall on the same few columns in every row.
    int pixel = index * int(stride) + int((uint(index) * 2654435761u >> 8) % uint(stride));
    int width = int(imageSize.x);
    vec4 color = image((vec2(pixel % width, pixel / width) + 0.5) / imageSize);
    vec3 straight = min(color.rgb / max(color.a, 1e-4), 1.0);
    float level = floor(max(vec4(straight, luminance(straight))[channel], 0.0) * 255.0 + 0.5);
    carried = vec4(equal(ivec4(channel), ivec4(0, 1, 2, 3))) * float(color.a > 0.0);
    return vec4((level + 0.5) / ${LEVELS}.0, (float(index / ${SAMPLES_PER_ROW}) + 0.5) / rows, 0.0, 1.0);`;
  return draw({
    name: 'histogram (count)',
    size: [LEVELS, rows],
    fullSize: [LEVELS, rows],
    inputs: { image: { image, reach: Infinity, sampling: { filter: 'nearest' } } },
    alpha: 'data',
    format: 'rgba16f',
    helpers: [LUMINANCE],
    uniforms: { stride, rows, first, channels },
    geometry: { glsl: vertex, primitive: 'points', vertices: samples * channels },
    blend: 'add',
    glsl: 'return carried;',
  });
}

function sumRows(bins: Recipe): Recipe {
  return draw({
    name: 'histogram (sum)',
    size: [LEVELS, 1],
    inputs: { bins: { image: bins, reach: Infinity, sampling: { filter: 'nearest' } } },
    alpha: 'data',
    format: 'rgba32f',
    glsl: `vec4 sum = vec4(0.0);
      for (float row = 0.5; row < binsSize.y; row++) sum += bins(vec2(uv.x, row / binsSize.y));
      return sum;`,
  });
}

function chart(counts: Recipe, type: HistogramType): Recipe {
  return draw({
    name: 'histogram',
    size: [LEVELS, 3],
    inputs: { counts: { image: counts, reach: Infinity, sampling: { filter: 'nearest' } } },
    alpha: 'premultiplied',
    opaque: true,
    glsl: `vec4 tallest = vec4(255.0);
      for (float level = 0.5; level < countsSize.x; level++) tallest = max(tallest, counts(vec2(level / countsSize.x, 0.5)));
      float scale = float(abs(uv.y - 0.5) < 0.25) / max(max(tallest.r, tallest.g), max(tallest.b, tallest.a));
      return vec4(counts(uv).${type === 'luminance' ? 'aaa' : 'rgb'} * scale, 1.0);`,
  });
}
