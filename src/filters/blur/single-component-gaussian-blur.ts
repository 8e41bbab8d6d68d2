import { defineFilter, draw } from '../../core/index.js';
import { gaussianBlur } from './gaussian-blur.js';
import { SIGMA } from './sigma.js';

/** The Gaussian blur of the red channel, as grey. */
export const singleComponentGaussianBlur = defineFilter({
  name: 'singleComponentGaussianBlur',
  params: {
    /** The blur's σ. */
    blurRadiusInPixels: { ...SIGMA, default: 2 },
    /** Multiplies σ. */
    texelSpacingMultiplier: { type: 'number', default: 1, range: [1, 4], limits: [0, 100] },
  },
  build: ({ blurRadiusInPixels, texelSpacingMultiplier }, [image], { apply }) =>
    draw({
      name: 'singleComponentGaussianBlur',
      inputs: { image: apply(gaussianBlur, { blurRadiusInPixels, texelSpacingMultiplier }, image) },
      alpha: 'premultiplied',
      opaque: image.content === 'opaque',
      glsl: 'return image.rrra;',
    }),
});
