import { draw, type Recipe, type Uniforms } from '../../core/index.js';
import { RAMP } from '../ramp.js';

/** Mixes an image with its blur. `share` is GLSL for how much of the blur shows, and may call `smoothRamp`. */
export function partialBlur(
  name: string,
  image: Recipe,
  blurred: Recipe,
  uniforms: Uniforms,
  share: string,
): Recipe {
  return draw({
    name,
    inputs: { image, blurred },
    alpha: 'premultiplied',
    opaque: image.content === 'opaque',
    uniforms,
    helpers: [RAMP],
    glsl: `return mix(image, blurred, min(${share}, 1.0));`,
  });
}
