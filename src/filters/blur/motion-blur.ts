import { defineFilter, draw } from '../../core/index.js';
import { grow, type Rect } from '../../base/geometry.js';
import { lineMean, OUTERMOST, tapsOf } from './nine-taps.js';

/** Smears the image along a line. */
export const motionBlur = defineFilter({
  name: 'motionBlur',
  params: {
    /** The distance between its nine taps. */
    blurSize: { type: 'number', default: 2.5, range: [0, 10], unit: 'pixels' },
    /** Clockwise from the horizontal. */
    blurAngle: { type: 'number', default: 0, range: [0, 360], unit: 'degrees' },
  },
  build({ blurSize, blurAngle }, [image]) {
    const radians = (blurAngle * Math.PI) / 180;
    const x = (blurSize * Math.cos(radians)) / image.fullSize[0];
    const y = (blurSize * Math.sin(radians)) / image.fullSize[1];
    const reach = (area: Rect): Rect => grow(area, OUTERMOST * Math.abs(x), OUTERMOST * Math.abs(y));
    return draw({
      name: 'motionBlur',
      inputs: tapsOf(image, [x * image.size[0], y * image.size[1]], reach),
      alpha: 'premultiplied',
      opaque: image.content === 'opaque',
      uniforms: { stride: [x, y] },
      glsl: `return ${lineMean()};`,
    });
  },
});
