import { defineFilter, draw, scaleOf } from '../../core/index.js';
import { aspectOf, CENTER } from '../geometry/warp.js';
import { lineMean, tapsOf } from './nine-taps.js';
import { along, separable } from '../separable.js';

/** Blurs the inside of a circle, with a hard edge. */
export const gaussianBlurPosition = defineFilter({
  name: 'gaussianBlurPosition',
  params: {
    /** The distance between its nine taps. */
    blurSize: { type: 'number', default: 1, range: [0, 4], limits: [0, 1000], unit: 'pixels' },
    /** The circle's centre. */
    blurCenter: CENTER,
    /** The circle's radius, in image widths. */
    blurRadius: { type: 'number', default: 1, range: [0, 1] },
  },
  build: ({ blurSize, blurCenter: center, blurRadius: radius }, [image]) =>
    separable(image, (input, axis) =>
      draw({
        name: 'gaussianBlurPosition',
        inputs: tapsOf(input, along(axis, blurSize * scaleOf(image))),
        alpha: 'premultiplied',
        opaque: image.content === 'opaque',
        uniforms: {
          center,
          radius,
          aspect: aspectOf(image),
          stride: along(axis, blurSize / image.fullSize[axis]),
        },
        glsl: `if (length((uv - center) * aspect) >= radius) return image(uv);
          return ${lineMean()};`,
      }),
    ),
});
