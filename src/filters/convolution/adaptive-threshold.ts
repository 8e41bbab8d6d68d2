import { defineFilter } from '../../core/filter/define-filter.js';
import { draw } from '../../core/recipe/draw.js';
import { boxBlur } from '../blur/box-blur.js';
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
  build: ({ blurRadiusInPixels }, [image], { apply }) =>
    draw({
      name: 'adaptiveThreshold',
      inputs: { image, around: apply(boxBlur, { blurRadiusInPixels }, image) },
      helpers: [LUMINANCE],
      glsl: 'return vec3(luminance(image.rgb - around.rgb) >= -0.05);',
    }),
});
