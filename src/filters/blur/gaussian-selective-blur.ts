import { defineFilter } from '../../core/index.js';
import { rampOf } from '../ramp.js';
import { aspectOf, CENTER } from '../geometry/warp.js';
import { gaussianBlur } from './gaussian-blur.js';
import { partialBlur } from './partial-blur.js';
import { SIGMA } from './sigma.js';

/** Blurs everything but a circle. */
export const gaussianSelectiveBlur = defineFilter({
  name: 'gaussianSelectiveBlur',
  params: {
    /** The blur's σ. */
    blurRadiusInPixels: { ...SIGMA, default: 5 },
    /** The sharp circle's centre. */
    excludeCirclePoint: CENTER,
    /** Its radius, in image widths. */
    excludeCircleRadius: { type: 'number', default: 0.1875, range: [0, 1] },
    /** The soft rim inside that radius, in image widths. */
    excludeBlurSize: { type: 'number', default: 0.09375, range: [0, 1] },
    /** Multiplies vertical distances. Left out, it is height / width, which makes the circle round. */
    aspectRatio: { type: 'number', default: undefined, range: [0.25, 4] },
  },
  build(params, [image], { apply }) {
    const { blurRadiusInPixels, excludeCirclePoint: center, excludeBlurSize: rim, aspectRatio } = params;
    const radius = params.excludeCircleRadius;
    const aspect = aspectRatio === undefined ? aspectOf(image) : [1, aspectRatio];
    return partialBlur(
      'gaussianSelectiveBlur',
      image,
      apply(gaussianBlur, { blurRadiusInPixels }, image),
      { center, aspect, rim: rampOf(radius - rim, radius) },
      'smoothRamp(length((uv - center) * aspect), rim)',
    );
  },
});
