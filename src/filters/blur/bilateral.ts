import { defineFilter, draw, scaleOf } from '../../core/index.js';
import { eachTap, tapsOf } from './nine-taps.js';
import { along, separable } from '../separable.js';

const addTap = (color: string, weight: number, index: number): string =>
  index
    ? `change = ${color} - here;
      share = max(0.0, 1.0 - strictness * length(change)) * ${weight};
      sum += change * share;
      total += share;`
    : `total += ${weight};`;

/** Blurs each pixel with those neighbours whose colour is near its own, so that edges stay. */
export const bilateral = defineFilter({
  name: 'bilateral',
  params: {
    /** The distance between its nine taps. */
    texelSpacingMultiplier: { type: 'number', default: 4, range: [1, 8], limits: [0, 1000], unit: 'pixels' },
    /** A neighbour counts for nothing once its colour is 1 / this away, so a higher one keeps fainter edges. */
    distanceNormalizationFactor: { type: 'number', default: 8, range: [0, 10], limits: [0, 1e4] },
  },
  build({ texelSpacingMultiplier, distanceNormalizationFactor }, [image]) {
    const spacing = texelSpacingMultiplier * scaleOf(image);
    return separable(image, (input, axis) =>
      draw({
        name: 'bilateral',
        inputs: tapsOf(input, along(axis, spacing)),
        alpha: 'premultiplied',
        opaque: image.content === 'opaque',
        uniforms: {
          stride: along(axis, spacing / image.size[axis]),
          strictness: distanceNormalizationFactor,
        },
        glsl: `vec4 here = image(uv), sum = vec4(0.0), change;
          float total = 0.0, share;
          ${eachTap(addTap).join('\n')}
          return here + sum / total;`,
      }),
    );
  },
});
