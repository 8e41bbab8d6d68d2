import { grow, type Rect } from '../../base/geometry.js';
import { defineFilter, draw } from '../../core/index.js';
import { turnOf } from '../geometry/turn.js';

/** Catmull-Rom in nine reads, since on each axis the two middle texels share one. */
const BICUBIC = `vec2 at = (0.5 + (uv.x - 0.5) * across + (uv.y - 0.5) * down) * imageSize - 0.5;
  vec2 texel = floor(at), f = at - texel;
  vec2 before = f * (f * (1.0 - 0.5 * f) - 0.5), after = f * f * (0.5 * f - 0.5), middle = 1.0 - before - after;
  vec2 first = (texel - 0.5) / imageSize, last = (texel + 2.5) / imageSize;
  vec2 between = (texel + 0.5 + f * (0.5 + f * (2.0 - 1.5 * f)) / middle) / imageSize;
  mat3x4 rows;
  for (int row = 0; row < 3; row++) {
    float y = row == 0 ? first.y : row == 1 ? between.y : last.y;
    rows[row] = image(vec2(first.x, y)) * before.x + image(vec2(between.x, y)) * middle.x + image(vec2(last.x, y)) * after.x;
  }
  vec4 color = rows * vec3(before.y, middle.y, after.y);`;

/** Ringing must not leave colour above alpha, which would glow. */
const WITHIN_ALPHA = 'color.a = clamp(color.a, 0.0, 1.0); color.rgb = clamp(color.rgb, 0.0, color.a);';

/**
 * Levels a horizon. It turns the image, and crops it to the largest picture of the same shape with no empty corner.
 *
 * It resamples with a bicubic filter, so it keeps more detail than `rotate`, and at 0 it changes nothing.
 */
export const straighten = defineFilter({
  name: 'straighten',
  params: {
    /** Clockwise. */
    angle: { type: 'number', default: 0, range: [-45, 45], limits: [-45, 45], unit: 'degrees' },
  },
  build({ angle }, [image]) {
    const { fullSize, across, down, reach } = turnOf(image.fullSize, angle, 'crop');
    const opaque = image.content === 'opaque';
    const withMargin = (area: Rect): Rect => grow(reach(area), 1 / image.size[0], 1 / image.size[1]);
    return draw({
      name: 'straighten',
      fullSize,
      inputs: { image: { image, reach: withMargin } },
      alpha: 'premultiplied',
      opaque,
      uniforms: { across, down },
      glsl: `${BICUBIC}\n${opaque ? '' : WITHIN_ALPHA}\nreturn color;`,
    });
  },
});
