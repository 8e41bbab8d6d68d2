import { defineFilter, draw } from '../../core/index.js';
import { gaussian } from '../blur/gaussian-blur.js';
import { SIGMA } from '../blur/sigma.js';
import { reduced, sizesToBlur } from './reduced.js';

/**
 * Blurs input 0 where the mask, input 1, is black.
 *
 * The person is left out of the blur, so none of their colour spreads into a halo around them.
 */
export const backgroundBlur = defineFilter({
  name: 'backgroundBlur',
  params: {
    /** The standard deviation, σ. */
    blurRadiusInPixels: { ...SIGMA, default: 16 },
  },
  inputCount: 2,
  build({ blurRadiusInPixels: sigma }, [image, mask]) {
    const sizes = sizesToBlur(image, sigma);
    // Alpha carries how much of each pixel is background. Squaring it keeps out those that are partly person.
    const weighted = draw({
      name: 'backgroundBlur (weigh)',
      ...sizes,
      inputs: { image: reduced(image, sizes.size), mask: reduced(mask, sizes.size) },
      alpha: 'premultiplied',
      glsl: 'float behind = 1.0 - clamp(mask.r, 0.0, 1.0);\nreturn image * behind * behind;',
    });
    const background = draw({
      name: 'backgroundBlur (normalise)',
      inputs: { sum: gaussian(weighted, sigma) },
      alpha: 'premultiplied',
      opaque: true,
      rescaling: 'never',
      glsl: 'return vec4(sum.rgb / max(sum.a, 1e-3), 1.0);',
    });
    return draw({
      name: 'backgroundBlur',
      inputs: { image, mask, background },
      alpha: 'premultiplied',
      opaque: image.content === 'opaque',
      glsl: 'return mix(background * image.a, image, clamp(mask.r, 0.0, 1.0));',
    });
  },
});
