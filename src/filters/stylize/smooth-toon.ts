import { defineFilter } from '../../core/index.js';
import { gaussianBlur } from '../blur/gaussian-blur.js';
import { SIGMA } from '../blur/sigma.js';
import { cartoon, CARTOON_PARAMS } from './cartoon.js';

/** `toon` after a blur, so that noise and fine detail get no lines. */
export const smoothToon = defineFilter({
  name: 'smoothToon',
  params: {
    /** The blur's σ. */
    blurRadiusInPixels: { ...SIGMA, default: 2, range: [0, 6] },
    ...CARTOON_PARAMS,
  },
  build: ({ blurRadiusInPixels, ...params }, [image], { apply }) =>
    cartoon('smoothToon', apply(gaussianBlur, { blurRadiusInPixels }, image), params, blurRadiusInPixels),
});
