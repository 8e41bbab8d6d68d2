import { defineFilter, draw, type Recipe } from '../../core/index.js';
import { boxPass } from '../blur/box-blur.js';
import { separable } from '../separable.js';
import { inLanes, type Sweep } from '../lanes.js';
import { LUMINANCE } from '../luminance.js';

/**
 * Black where a pixel is darker than its surroundings, and white elsewhere, however uneven the light.
 *
 * Darker means a luminance more than 0.05 under the mean around it. Transparency is kept.
 */
export const adaptiveThreshold = defineFilter({
  name: 'adaptiveThreshold',
  params: {
    /** How far the surroundings reach. */
    blurRadiusInPixels: { type: 'number', default: 4, range: [2, 40], limits: [0, 1000], unit: 'pixels' },
  },
  build: ({ blurRadiusInPixels }, [image]) =>
    draw({
      name: 'adaptiveThreshold',
      inputs: { image, around: meanAround(image, blurRadiusInPixels) },
      helpers: [LUMINANCE],
      glsl: 'return vec3(luminance(image.rgb - around.rgb) >= -0.05);',
    }),
});

/** Only the mean's luminance counts, so an opaque image is blurred as grey. Any other needs its alpha blurred too. */
function meanAround(image: Recipe, radius: number): Recipe {
  const pass = boxPass(image, radius);
  if (image.content !== 'opaque') return separable(image, pass);
  const sweeps = ([1, 0] as const).map((axis): Sweep => [axis, (lines) => pass(lines, axis)]);
  return inLanes('adaptiveThreshold', image, sweeps, {
    helpers: [LUMINANCE],
    levelOf: (color) => `luminance(${color}.rgb)`,
  });
}
