import { defineFilter, draw, scaleOf } from '../../core/index.js';
import { eachTap, OUTERMOST, tapsOf } from './nine-taps.js';
import { along, separable, type Axis } from '../separable.js';

const tapAt = (index: number): string => `tap${index + OUTERMOST}`;

const addTap = (_: string, weight: number, index: number): string =>
  index
    ? `change = ${tapAt(index)} - here;
      share = max(0.0, tolerance - length(change)) * ${weight};
      sum += change * share;
      total += share;`
    : `total += tolerance * ${weight};`;

/** All the reads come first, so that none waits for the arithmetic of the one before. */
function passAlong(axis: Axis, opaque: boolean): string {
  const type = opaque ? 'vec3' : 'vec4';
  return `vec2 stride = vec2(${along(axis, 1).join()}) * apart;
    ${eachTap((color, _, index) => `${type} ${tapAt(index)} = ${type}(${color});`).join('\n')}
    ${type} here = ${tapAt(0)}, sum = ${type}(0.0), change;
    float total = 0.0, share;
    ${eachTap(addTap).join('\n')}
    return vec4(here + sum / total${opaque ? ', 1.0' : ''});`;
}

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
    const opaque = image.content === 'opaque';
    return separable(image, (input, axis) =>
      draw({
        name: 'bilateral',
        inputs: tapsOf(input, along(axis, spacing)),
        alpha: 'premultiplied',
        opaque,
        uniforms: {
          apart: spacing / image.size[axis],
          tolerance: 1 / Math.max(distanceNormalizationFactor, 1e-9),
        },
        glsl: passAlong(axis, opaque),
      }),
    );
  },
});
