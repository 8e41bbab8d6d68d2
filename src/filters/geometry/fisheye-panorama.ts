import type { Params } from '../../base/params.js';
import { defineFilter } from '../../core/index.js';
import { LENS, lensUniforms, LOOK, RADIANS, sizeAt } from './fisheye.js';

const degreesAcross = ({ mount, lensAngle }: Params<typeof LENS>): number =>
  mount === 'wall' ? lensAngle : 360;

/**
 * Unrolls a fisheye picture into a strip with upright verticals: all the way round from a ceiling or a floor, and as far
 * as the lens sees from a wall. It is as wide as the input.
 */
export const fisheyePanorama = defineFilter({
  name: 'fisheyePanorama',
  params: {
    ...LENS,
    /** From the strip's top to its bottom. */
    verticalAngle: { type: 'number', default: 90, range: [30, 180], limits: [1, 180], unit: 'degrees' },
  },
  inputs: { image: { reach: Infinity } },
  size: (params, [image]) => sizeAt(image, Math.max(0.25, degreesAcross(params) / params.verticalAngle)),
  alpha: 'premultiplied',
  uniforms: (params, [image]) => ({
    ...lensUniforms(params, image),
    span: [degreesAcross(params) * RADIANS, params.verticalAngle * RADIANS],
  }),
  helpers: [LOOK],
  glsl: `vec2 angles = (uv - 0.5) * span - vec2(0.0, elevation);
    return look(vec3(sin(angles.x) * cos(angles.y), sin(angles.y), cos(angles.x) * cos(angles.y)));`,
});
