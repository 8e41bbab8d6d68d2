import { defineFilter, GENERATOR_SIZE } from '../../core/index.js';
import { drawStrokes, type Stroke } from './strokes.js';

/** A plus sign at each point, on transparent black. It takes the corners that `measure` gives. */
export const crosshairGenerator = defineFilter({
  name: 'crosshairGenerator',
  params: {
    /** Up to 4096, in 0…1 of the output. */
    points: { type: 'points', default: [] },
    /** From the end of one arm to the other. */
    crosshairWidth: { type: 'number', default: 5, range: [1, 50], limits: [0, 1e4], unit: 'pixels' },
    /** The colour of the marks. */
    color: { type: 'color', default: [0, 1, 0] },
  },
  inputCount: 0,
  build({ points, crosshairWidth, color }, _, { outputSize: size = GENERATOR_SIZE }) {
    // An odd thickness about a pixel's centre is crisp. The arms do not overlap, so a translucent colour is even.
    const thickness = 2 * Math.floor(crosshairWidth / 16) + 1;
    const half = crosshairWidth / 2;
    const arm = Math.max(0, half - thickness / 2) / 2;
    const strokes = points.flatMap(([u, v]): Stroke[] => {
      const [x, y] = [Math.floor(u * size[0]) + 0.5, Math.floor(v * size[1]) + 0.5];
      return [
        [x, y, half, 0],
        [x, y - half + arm, 0, arm],
        [x, y + half - arm, 0, arm],
      ];
    });
    return drawStrokes('crosshairGenerator', size, strokes, thickness, color);
  },
});
