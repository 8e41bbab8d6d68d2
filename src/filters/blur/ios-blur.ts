import { defineFilter } from '../../core/index.js';
import { luminanceRange } from '../color/luminance-range.js';
import { saturation } from '../color/saturation.js';
import { gaussianBlur } from './gaussian-blur.js';
import { SIGMA } from './sigma.js';

/** Frosted glass: a wide blur with its saturation changed and its range of light narrowed. */
export const iosBlur = defineFilter({
  name: 'iosBlur',
  params: {
    /** The blur's σ, before `downsampling`. */
    blurRadiusInPixels: { ...SIGMA, default: 12 },
    /** 0 is grey, and 1 changes nothing. */
    saturation: { type: 'number', default: 0.8, range: [0, 2] },
    /** Multiplies the radius. The blur chooses its own reduction. */
    downsampling: { type: 'number', default: 4, range: [1, 8], limits: [1, 100] },
    /** How far luminance is pulled towards mid-grey. */
    rangeReductionFactor: { type: 'number', default: 0.6, range: [0, 1] },
  },
  build(params, [image], { apply }) {
    const blurRadiusInPixels = params.blurRadiusInPixels * params.downsampling;
    const saturated = apply(saturation, { saturation: params.saturation }, image);
    const blurred = apply(gaussianBlur, { blurRadiusInPixels }, saturated);
    return apply(luminanceRange, { rangeReductionFactor: params.rangeReductionFactor }, blurred);
  },
});
