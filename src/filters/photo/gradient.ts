import { draw, type Recipe, type Uniforms } from '../../core/index.js';
import { aspectOf } from '../geometry/warp.js';
import { RAMP } from '../ramp.js';

/**
 * A grey image that lies over `image` and never reads it. `white` is GLSL for its level, from `place`, which is in
 * the picture's widths, so that a circle is round.
 */
export function gradientOver(image: Recipe, name: string, uniforms: Uniforms, white: string): Recipe {
  return draw({
    name,
    size: image.size,
    fullSize: image.fullSize,
    helpers: [RAMP],
    uniforms: { ...uniforms, aspect: aspectOf(image) },
    glsl: `vec2 place = (uv - origin) * aspect;\nreturn vec3(${white});`,
  });
}
