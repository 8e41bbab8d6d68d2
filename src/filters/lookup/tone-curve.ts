import { defineFilter, draw, table } from '../../core/index.js';
import { exactly } from '../reduction/blocks.js';
import { splineThrough } from './spline.js';

/** Eight to each 8-bit level, so that one exact read, which is the cheapest, is as smooth as interpolating. */
const ENTRIES = 8 * 255 + 1;
/** They lie in rows, so that the lowest texture limit holds them. */
const SIZE = [256, 8] as const;
const TEXELS = 2048;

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
 * from 0 to 1, in any order, and an empty list is the diagonal. The result is held in 2,041 entries.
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
    const levels = new Float32Array(4 * TEXELS);
    [redControlPoints, greenControlPoints, blueControlPoints].map(splineThrough).forEach((curve, channel) => {
      for (let entry = 0; entry < ENTRIES; entry++)
        levels[4 * entry + channel] = composite(curve(entry / (ENTRIES - 1)));
    });
    return draw({
      name: 'toneCurve',
      inputs: { image, curves: exactly(table(levels, SIZE), Infinity) },
      rescaling: 'onDisplay',
      glsl: `vec3 y = (floor(clamp(image.rgb, 0.0, 1.0) * ${ENTRIES - 1}.0 + 0.5) + 0.5) / ${TEXELS}.0;
        vec3 x = fract(y * ${SIZE[1]}.0);
        y += (0.5 - x) / ${SIZE[1]}.0;
        return vec3(curves(vec2(x.r, y.r)).r, curves(vec2(x.g, y.g)).g, curves(vec2(x.b, y.b)).b);`,
    });
  },
});
