import { defineFilter } from '../../core/filter/define-filter.js';
import { draw } from '../../core/recipe/draw.js';
import { LUMINANCE } from '../luminance.js';
import { exactly } from './blocks.js';
import { countLevels, HISTOGRAM_TYPE, LEVELS } from './count-levels.js';

const EQUALIZED = {
  rgb: 'vec3(curve(image.rr).r, curve(image.gg).g, curve(image.bb).b)',
  red: 'vec3(curve(image.rr).r, image.gb)',
  green: 'vec3(image.r, curve(image.gg).g, image.b)',
  blue: 'vec3(image.rg, curve(image.bb).b)',
  luminance: 'image.rgb + curve(vec2(luminance(image.rgb))).a - luminance(image.rgb)',
};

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
      size: [LEVELS, 1],
      inputs: { counts: exactly(countLevels(image, histogramType, downsamplingFactor).total, Infinity) },
      alpha: 'data',
      glsl: `vec4 below = vec4(0.0), total = counts(vec2(0.0));
        for (float level = 1.5; level < countsSize.x; level++) {
          vec4 count = counts(vec2(level / countsSize.x, 0.5));
          below += count * step(level, uv.x * countsSize.x + 0.5);
          total += count;
        }
        return floor(255.0 * below / max(total, 1.0) + 1e-4) / 255.0;`,
    });
    return draw({
      name: 'histogramEqualization',
      inputs: { image, curve: { image: curve, reach: Infinity } },
      helpers: [LUMINANCE],
      glsl: `return ${EQUALIZED[histogramType]};`,
    });
  },
});
