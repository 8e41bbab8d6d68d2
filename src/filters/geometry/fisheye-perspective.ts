import { defineFilter } from '../../core/index.js';
import { LENS, lensUniforms, LOOK, RADIANS, sizeAt } from './fisheye.js';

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
  inputs: { image: { reach: Infinity } },
  size: ({ aspectRatio }, [image]) => sizeAt(image, aspectRatio),
  alpha: 'premultiplied',
  uniforms(params, [image]) {
    const { elevation, ...lens } = lensUniforms(params, image);
    const [width, height] = sizeAt(image, params.aspectRatio);
    const across = 2 * Math.tan((params.fieldOfView * RADIANS) / 2);
    return {
      ...lens,
      span: [across, (across * height) / width],
      lift: [Math.cos(elevation), Math.sin(elevation)],
    };
  },
  helpers: [LOOK],
  glsl: `vec2 offset = (uv - 0.5) * span;
    return look(vec3(offset.x, offset.y * lift.x - lift.y, offset.y * lift.y + lift.x));`,
});
