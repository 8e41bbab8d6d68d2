import { defineFilter, draw } from '../../core/index.js';
import { gaussianBlur } from '../blur/gaussian-blur.js';

/** Sharpens by pushing each pixel away from a blurred copy. */
export const unsharpMask = defineFilter({
  name: 'unsharpMask',
  params: {
    /** The blur's σ. */
    blurRadiusInPixels: { type: 'number', default: 4, range: [1, 20], limits: [0, 1e5], unit: 'pixels' },
    /** 1 changes nothing, and 0 gives the blur. */
    intensity: { type: 'number', default: 1, range: [0, 5] },
  },
  build: ({ blurRadiusInPixels, intensity }, [image], { apply }) =>
    draw({
      name: 'unsharpMask',
      inputs: { image, blurred: apply(gaussianBlur, { blurRadiusInPixels }, image) },
      uniforms: { intensity },
      // A speck can blur away to nothing, which has no colour to differ from.
      glsl: 'return blurred.a > 0.0 ? mix(blurred.rgb, image.rgb, intensity) : image.rgb;',
    }),
});
