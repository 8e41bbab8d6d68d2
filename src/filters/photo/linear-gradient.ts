import { defineFilter } from '../../core/index.js';
import { aspectOf } from '../geometry/warp.js';
import { rampOf } from '../ramp.js';
import { gradientOver } from './gradient.js';

/** A mask of its input's size that fades smoothly from white to black, as a graduated filter does. */
export const linearGradient = defineFilter({
  name: 'linearGradient',
  params: {
    /** It is white up to here. In 0…1 of the image. */
    start: { type: 'point', default: [0.5, 0] },
    /** It is black from here on. */
    end: { type: 'point', default: [0.5, 0.5] },
  },
  build({ start, end }, [image]) {
    const [across, down] = [end[0] - start[0], (end[1] - start[1]) * aspectOf(image)[1]];
    const length = Math.hypot(across, down);
    const direction = length ? [across / length, down / length] : [0, 1];
    const uniforms = { origin: start, direction, edges: rampOf(0, length) };
    return gradientOver(image, 'linearGradient', uniforms, '1.0 - smoothRamp(dot(place, direction), edges)');
  },
});
