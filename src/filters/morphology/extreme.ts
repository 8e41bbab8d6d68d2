import type { ParamSpecs } from '../../base/params.js';
import { draw, scaleOf, type Recipe } from '../../core/index.js';
import { along, separable, type Axis } from '../separable.js';
import { inLanes, type Sweep } from '../lanes.js';
import { filterAt } from '../sampling.js';

export const RADIUS = {
  /** The square's side is twice this, plus one. A fraction moves an edge part of the way. */
  radius: { type: 'number', default: 1, range: [0, 40], limits: [0, 1e5], unit: 'pixels' },
} as const satisfies ParamSpecs;

export const SPACED_RADIUS = {
  ...RADIUS,
  /** Multiplies the distance between taps, downwards. */
  verticalTexelSpacing: { type: 'number', default: 1, range: [0, 4], limits: [0, 1e3] },
  /** The same across. */
  horizontalTexelSpacing: { type: 'number', default: 1, range: [0, 4], limits: [0, 1e3] },
} as const satisfies ParamSpecs;

interface Square {
  readonly radius: number;
  readonly verticalTexelSpacing?: number;
  readonly horizontalTexelSpacing?: number;
}

const PICKS = { dilation: 'max', erosion: 'min' } as const;

/** The largest or the smallest value in a square around each pixel. */
type Operation = keyof typeof PICKS;

/** Runs the operations in turn on each channel. */
export function ofEachChannel(image: Recipe, square: Square, ...operations: Operation[]): Recipe {
  const scale = scaleOf(image);
  return operations.reduce(
    (input, operation) => separable(input, (lines, axis) => extreme(operation, lines, axis, square, scale)),
    image,
  );
}

/** Runs one operation, or two in turn, on red, and gives the result as grey. */
export function ofRed(image: Recipe, square: Square, first: Operation, second?: Operation): Recipe {
  const scale = scaleOf(image);
  const sweep = (axis: Axis, ...operations: Operation[]): Sweep => [
    axis,
    (lines) => operations.reduce((input, operation) => extreme(operation, input, axis, square, scale), lines),
  ];
  const sweeps = second
    ? [sweep(0, first), sweep(1, first, second), sweep(0, second)]
    : [sweep(0, first), sweep(1, first)];
  return inLanes(first, image, sweeps);
}

/** Each pass joins three windows of the pass before, so the radius triples and the shader stays the same. */
function extreme(name: Operation, source: Recipe, axis: Axis, square: Square, scale: number): Recipe {
  const spacing = ((axis ? square.verticalTexelSpacing : square.horizontalTexelSpacing) ?? 1) * scale;
  const side = source.size[axis];
  const pick = PICKS[name];
  // Taps that a reduced preview would put less than a pixel apart become a shorter row of whole pixels.
  const gap = Math.max(1, spacing);
  return stepsTo(Math.min(square.radius * spacing, side) / gap).reduce((image, step) => {
    const reach = step * gap;
    return draw({
      name,
      inputs: {
        image: { image, reach, sampling: { filter: filterAt([reach]) } },
      },
      alpha: 'premultiplied',
      opaque: source.content === 'opaque',
      uniforms: { offset: along(axis, reach / side) },
      glsl: `return ${pick}(image(uv), ${pick}(image(uv - offset), image(uv + offset)));`,
    });
  }, source);
}

/** 1, 3, 9… and what is left: the longest steps that leave no gap between windows. */
function stepsTo(radius: number, covered = 0): number[] {
  const longest = 2 * covered + 1;
  return radius - covered <= longest ? [radius - covered] : [longest, ...stepsTo(radius, covered + longest)];
}
