import type { Rect } from '../../base/geometry.js';
import { draw, type DrawOptions, type Recipe } from '../../core/index.js';

/** Two bilinear reads, at an offset in pixels and opposite it, and the share of the result that each has. */
export type TapPair = readonly [x: number, y: number, weight: number];

export interface SumOptions extends Pick<DrawOptions, 'size' | 'format' | 'alpha'> {
  readonly window?: Rect;
  /** The share of a read with no offset. */
  readonly middle?: number;
}

const PAIRS = ['a', 'b', 'c', 'd'];

export const MAX_PAIRS = PAIRS.length;

/** Texture units place a read to 1/256 of a pixel. Between two such places, tiles could round it differently. */
const snapped = (pixels: number): number => Math.round(pixels * 256) / 256;

// llvmpipe runs a branch that no pixel takes, and a `for` once more than it must. A `do` stops in time everywhere.
// The pairs take turns in `a`, since indexing a list is slow on SwiftShader.
const SUM = `vec4 sum = vec4(0.0);
if (middle > 0.0) sum = centre(imageUv) * middle;
do {
  sum += (image(imageUv - a.xy) + image(imageUv + a.xy)) * a.z;
  a = b; b = c; c = d; d.z = 0.0;
} while (a.z > 0.0);
return sum;`;

/**
 * A weighted sum of one to four pairs of reads, and perhaps a middle one. Shrinking and blurring are both this
 * one shader with other numbers, so a slider compiles nothing.
 */
export function weightedSum(
  name: string,
  image: Recipe,
  pairs: readonly TapPair[],
  { size, format, alpha = 'premultiplied', window = [0, 0, 1, 1], middle = 0 }: SumOptions = {},
): Recipe {
  const [width, height] = image.size;
  const uniforms = PAIRS.map((pair, index) => {
    const [x, y, weight] = pairs[index] ?? [0, 0, 0];
    return [pair, [snapped(x) / width, snapped(y) / height, weight]] as const;
  });
  const reach = Math.max(...pairs.flatMap(([x, y]) => [Math.abs(x), Math.abs(y)]));
  return draw({
    name,
    size,
    format,
    inputs: {
      image: { image, reach, window },
      centre: {
        image,
        reach: 0,
        window,
        // llvmpipe makes this read even if it has no weight.
        sampling: { filter: middle && (window[0] || window[1]) ? 'linear' : 'nearest' },
      },
    },
    alpha,
    opaque: image.content === 'opaque',
    uniforms: { ...Object.fromEntries(uniforms), middle },
    glsl: SUM,
  });
}
