import { defineFilter, draw } from '../../core/index.js';
import { LUMINANCE } from '../luminance.js';
import { exactly } from './blocks.js';
import { countLevels, HISTOGRAM_TYPE, LEVELS, type HistogramType } from './count-levels.js';

/** Each of `curve`'s texels holds two entries, since a nearest read and a mix cost less than a bilinear read. */
const lookUp = (
  value: string,
  channel: number,
): string => `place = clamp(${value} * ${LEVELS}.0 - 0.5, 0.0, ${LEVELS - 1}.0);
  ends = curve(vec2((floor(place) + 0.5) / ${LEVELS}.0, ${(channel + 0.5) / 4})).xy;
  ${value} = mix(ends.x, ends.y, fract(place));`;

function equalized(type: HistogramType): string {
  const steps =
    type === 'luminance'
      ? [`float light = luminance(color); color -= light; ${lookUp('light', 3)} color += light;`]
      : ['red', 'green', 'blue'].map((name, channel) =>
          type === 'rgb' || type === name ? lookUp(`color[${channel}]`, channel) : '',
        );
  return `vec3 color = image.rgb;
    vec2 ends;
    float place;
    ${steps.join('\n')}
    return color;`;
}

/** Spreads the levels of the chosen channels evenly, which brings out a dull picture. */
export const histogramEqualization = defineFilter({
  name: 'histogramEqualization',
  params: {
    /** Which channels to spread. */
    histogramType: HISTOGRAM_TYPE,
    /** Counts one pixel in so many, but never fewer than 65,536. */
    downsamplingFactor: { type: 'integer', default: 16, range: [1, 32], limits: [1, 1e6] },
  },
  build({ histogramType, downsamplingFactor }, [image]) {
    const curve = draw({
      name: 'histogramEqualization (curve)',
      size: [LEVELS, 4],
      inputs: { counts: exactly(countLevels(image, histogramType, downsamplingFactor).total, Infinity) },
      alpha: 'data',
      glsl: `int channel = int(uv.y * 4.0);
        vec4 below = vec4(0.0), total = counts(vec2(0.0));
        for (float level = 1.5; level < countsSize.x; level++) {
          vec4 count = counts(vec2(level / countsSize.x, 0.5));
          below += count * step(level, uv.x * countsSize.x + 0.5);
          total += count;
        }
        float next = uv.x + 1.0 / countsSize.x;
        vec2 sums = below[channel] + vec2(0.0, next < 1.0 ? counts(vec2(next, 0.5))[channel] : 0.0);
        return vec4(floor(255.0 * sums / max(total[channel], 1.0) + 1e-4) / 255.0, 0.0, 0.0);`,
    });
    return draw({
      name: 'histogramEqualization',
      inputs: { image, curve: exactly(curve, Infinity) },
      helpers: [LUMINANCE],
      glsl: equalized(histogramType),
    });
  },
});
