import { defineFilter } from '../../core/filter/define-filter.js';
import { draw } from '../../core/recipe/draw.js';
import { table } from '../../core/recipe/table.js';
import { splineThrough } from './spline.js';

const CURVE = {
  type: 'points',
  default: [
    [0, 0],
    [1, 1],
  ],
} as const;

/**
 * Sends each channel through its own curve, then through the composite one. {@link parseAcv} reads them from a
 * Photoshop file.
 *
 * A curve is the natural cubic spline through its points, level beyond the first and last. The points are [x, y]
 * from 0 to 1, in any order, and an empty list is the diagonal. The result is held in 256 entries of 8 bits.
 */
export const toneCurve = defineFilter({
  name: 'toneCurve',
  params: {
    /** The curve for red. */
    redControlPoints: CURVE,
    /** The curve for green. */
    greenControlPoints: CURVE,
    /** The curve for blue. */
    blueControlPoints: CURVE,
    /** The curve for all three. */
    rgbCompositeControlPoints: CURVE,
  },
  build({ redControlPoints, greenControlPoints, blueControlPoints, rgbCompositeControlPoints }, [image]) {
    const composite = splineThrough(rgbCompositeControlPoints);
    const levels = new Uint8Array(256 * 4);
    [redControlPoints, greenControlPoints, blueControlPoints].map(splineThrough).forEach((curve, channel) => {
      for (let level = 0; level < 256; level++)
        levels[4 * level + channel] = Math.round(255 * composite(curve(level / 255)));
    });
    return draw({
      name: 'toneCurve',
      inputs: { image, curves: { image: table(levels, [256, 1]), reach: Infinity } },
      rescaling: 'onDisplay',
      glsl: `vec3 at = image.rgb * (255.0 / 256.0) + 0.5 / 256.0;
        return vec3(curves(vec2(at.r, 0.5)).r, curves(vec2(at.g, 0.5)).g, curves(vec2(at.b, 0.5)).b);`,
    });
  },
});
