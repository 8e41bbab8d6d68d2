import { defineFilter } from '../../core/index.js';
import { sameNumbers } from '../../base/geometry.js';

const IDENTITY = [
  [1, 0, 0, 0],
  [0, 1, 0, 0],
  [0, 0, 1, 0],
  [0, 0, 0, 1],
] as const;

/** Each output channel is one row, dotted with straight (r, g, b, a). On an opaque image the last column is an offset. */
export const colorMatrix = defineFilter({
  name: 'colorMatrix',
  params: {
    /** Four rows of four, for red, green, blue and alpha. */
    colorMatrix: { type: 'matrix', default: IDENTITY },
    /** From the original, at 0, to the whole effect. */
    intensity: { type: 'number', default: 1, range: [0, 1] },
  },
  alpha: 'straight',
  opaque: ({ colorMatrix }, [image]) =>
    image.content === 'opaque' && sameNumbers(colorMatrix[3], IDENTITY[3]),
  uniforms: ({ colorMatrix, intensity }) => ({
    rows: colorMatrix.flatMap((row, y) =>
      row.map((value, x) => value * intensity + (x === y ? 1 - intensity : 0)),
    ),
  }),
  glsl: 'return image * rows;',
});
