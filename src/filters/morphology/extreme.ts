import type { ParamSpecs } from '../../core/params.js';
import { draw } from '../../core/recipe/draw.js';
import { scaleOf, type Recipe } from '../../core/recipe/recipe.js';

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

/** The largest value of each channel in a square around each pixel. */
export function dilate(image: Recipe, square: Square): Recipe {
  return extreme('dilation', 'max', image, square);
}

/** The smallest value of each channel in a square around each pixel. */
export function erode(image: Recipe, square: Square): Recipe {
  return extreme('erosion', 'min', image, square);
}

export function redAsGrey(image: Recipe): Recipe {
  return draw({
    name: 'red as grey',
    inputs: { image },
    alpha: 'premultiplied',
    opaque: true,
    glsl: 'return image.rrrr;',
  });
}

/** Each pass joins three windows of the pass before, so the radius triples and the shader stays the same. */
function extreme(name: string, pick: 'min' | 'max', source: Recipe, square: Square): Recipe {
  let image = source;
  [square.horizontalTexelSpacing, square.verticalTexelSpacing].forEach((spacing = 1, axis) => {
    const side = source.size[axis]!;
    // Taps that a reduced preview would put less than a pixel apart become a shorter row of whole pixels.
    const gap = Math.max(1, spacing * scaleOf(source));
    for (const step of stepsTo(Math.min(square.radius * spacing * scaleOf(source), side) / gap)) {
      const reach = step * gap;
      image = draw({
        name,
        inputs: {
          image: { image, reach, sampling: { filter: Number.isInteger(reach) ? 'nearest' : 'linear' } },
        },
        alpha: 'premultiplied',
        opaque: source.content === 'opaque',
        uniforms: { offset: axis ? [0, reach / side] : [reach / side, 0] },
        glsl: `return ${pick}(image(uv), ${pick}(image(uv - offset), image(uv + offset)));`,
      });
    }
  });
  return image;
}

/** 1, 3, 9… and what is left: the longest steps that leave no gap between windows. */
function stepsTo(radius: number, covered = 0): number[] {
  const longest = 2 * covered + 1;
  return radius - covered <= longest ? [radius - covered] : [longest, ...stepsTo(radius, covered + longest)];
}
