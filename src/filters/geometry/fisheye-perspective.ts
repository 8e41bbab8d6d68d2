import { defineFilter } from '../../core/index.js';
import { dewarped, LENS, RADIANS } from './fisheye.js';

/** Shows part of a fisheye picture as an ordinary camera would, with straight lines. What the lens does not see is clear. */
export const fisheyePerspective = defineFilter({
  name: 'fisheyePerspective',
  params: {
    ...LENS,
    /** Across the view. Narrow it to zoom in. */
    fieldOfView: { type: 'number', default: 90, range: [10, 150], limits: [0.1, 179], unit: 'degrees' },
    /** The view's width over its height. It is as wide as the input. */
    aspectRatio: { type: 'number', default: 16 / 9, range: [0.5, 3], limits: [0.25, 16] },
  },
  build(params, [image]) {
    const across = 2 * Math.tan((params.fieldOfView * RADIANS) / 2);
    return dewarped(image, params, {
      name: 'fisheyePerspective',
      aspectRatio: params.aspectRatio,
      span: (width, height) => [across, (across * height) / width],
      directionAt: ([x, y], up) => [x, y * Math.cos(up) - Math.sin(up), y * Math.sin(up) + Math.cos(up)],
      glsl: 'vec3(offset.x, offset.y * lift.x - lift.y, offset.y * lift.y + lift.x)',
    });
  },
});
