import { defineFilter, scaleOf } from '../../core/index.js';

/** Cuts the corners round, with a smooth edge. A radius past half the shorter side gives a pill or a circle. */
export const roundedCorners = defineFilter({
  name: 'roundedCorners',
  params: {
    /** Of each corner. */
    radius: { type: 'number', default: 16, range: [0, 200], limits: [0, 1e9], unit: 'pixels' },
  },
  alpha: 'premultiplied',
  uniforms: ({ radius }, [image]) => ({
    radius: Math.min(radius * scaleOf(image), Math.min(...image.size) / 2),
  }),
  glsl: `vec2 intoCorner = radius - min(uv, 1.0 - uv) * imageSize;
    return min(intoCorner.x, intoCorner.y) > 0.0 ? image * clamp(radius + 0.5 - length(intoCorner), 0.0, 1.0) : image;`,
});
