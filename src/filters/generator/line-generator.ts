import { defineFilter, GENERATOR_SIZE } from '../../core/index.js';
import type { Size } from '../../base/geometry.js';
import { isVertical, type Line } from './line.js';
import { drawStrokes, type Stroke } from './strokes.js';

/** Lines across the frame, on transparent black. It takes the lines that `measure` gives. */
export const lineGenerator = defineFilter({
  name: 'lineGenerator',
  params: {
    /** Up to 4096, each a {@link Line}: [slope, intercept]. */
    lines: { type: 'points', default: [] },
    /** The width of each. */
    lineWidth: { type: 'number', default: 1, range: [0, 20], limits: [0, 1e4], unit: 'pixels' },
    /** The colour of each. */
    color: { type: 'color', default: [0, 1, 0] },
  },
  inputCount: 0,
  build: ({ lines, lineWidth, color }, _, { outputSize: size = GENERATOR_SIZE }) =>
    drawStrokes(
      'lineGenerator',
      size,
      lines.map((line) => strokeAlong(line, size)),
      lineWidth,
      color,
    ),
});

/** From the line's nearest point to the middle of the frame, far enough each way to leave it. */
function strokeAlong(line: Line, [width, height]: Size): Stroke {
  const [slope, intercept] = line;
  // The line is a·x + b·y = intercept, in pixels from the middle.
  const [a, b] = isVertical(line) ? [2 / width, 0] : [(-2 * slope) / width, 2 / height];
  const norm = Math.hypot(a, b);
  const [away, along] = [intercept / norm ** 2, Math.hypot(width, height) / 2 / norm];
  return [width / 2 + a * away, height / 2 + b * away, b * along, -a * along];
}
