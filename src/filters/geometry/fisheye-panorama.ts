import { defineFilter } from '../../core/index.js';
import { dewarped, LENS, RADIANS } from './fisheye.js';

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
  build(params, [image]) {
    const across = params.mount === 'wall' ? params.lensAngle : 360;
    return dewarped(image, params, {
      name: 'fisheyePanorama',
      aspectRatio: Math.max(0.25, across / params.verticalAngle),
      span: () => [across * RADIANS, params.verticalAngle * RADIANS],
      directionAt: ([x, y], up) =>
        [Math.sin(x), Math.tan(y - up), Math.cos(x)].map((part) => part * Math.cos(y - up)),
      glsl: 'vec3(sin(offset.x), 0.0, cos(offset.x)) * cos(offset.y - elevation) + vec3(0.0, sin(offset.y - elevation), 0.0)',
    });
  },
});
