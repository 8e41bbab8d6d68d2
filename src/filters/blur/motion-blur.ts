import { grow } from '../../core/geometry.js';
import { defineWarp } from '../geometry/warp.js';
import { lineMean, OUTERMOST } from './nine-taps.js';

/** Smears the image along a line. */
export const motionBlur = defineWarp({
  name: 'motionBlur',
  params: {
    /** The distance between its nine taps. */
    blurSize: { type: 'number', default: 2.5, range: [0, 10], unit: 'pixels' },
    /** Clockwise from the horizontal. */
    blurAngle: { type: 'number', default: 0, range: [0, 360], unit: 'degrees' },
  },
  plan({ blurSize, blurAngle }, _, { fullSize: [width, height] }) {
    const radians = (blurAngle * Math.PI) / 180;
    const [x, y] = [(blurSize * Math.cos(radians)) / width, (blurSize * Math.sin(radians)) / height];
    return {
      uniforms: { stride: [x, y] },
      reach: (area) => grow(area, OUTERMOST * Math.abs(x), OUTERMOST * Math.abs(y)),
    };
  },
  glsl: `return ${lineMean()};`,
});
