// A grey image fills one channel of four. A filter that works along one axis treats its channels alike and its
// lines apart, so with four lines side by side in each texel it does the same job in a quarter of the reads.
import { toUv, type Size } from '../core/geometry.js';
import { draw, type ReadOptions } from '../core/recipe/draw.js';
import type { Recipe } from '../core/recipe/recipe.js';
import { along, type Axis } from './blur/separable.js';
import { LUMINANCE } from './luminance.js';

/** Passes that look along `axis` only, and give an image of the size that they got. */
export type Sweep = readonly [axis: Axis, run: (image: Recipe) => Recipe];

/** `texel` is a place along the packed axis, in texels. */
const LANE_OF = `float laneOf(vec4 lanes, float texel) {
  vec2 pair = fract(texel) < 0.5 ? lanes.xy : lanes.zw;
  return fract(2.0 * texel) < 0.5 ? pair.x : pair.y;
}`;

/** Runs `sweeps` in turn on the red or the luminance of `image`, and gives the result as opaque grey. Their axes must alternate. */
export function inLanes(
  name: string,
  image: Recipe,
  sweeps: readonly Sweep[],
  level: 'red' | 'luminance' = 'red',
): Recipe {
  const { size, fullSize } = image;
  const common = { name: `${name} (lanes)`, fullSize, helpers: [LANE_OF, LUMINANCE] };
  let lines = image;
  /** The axis along which a texel of `lines` holds four pixels. */
  let packed: Axis | undefined;
  const read = (pixels: Size, reach: number): ReadOptions => {
    const [across, down] = packed === undefined ? [1, 1] : along(packed, 4, 1);
    const window = toUv([0, 0, pixels[0] / across, pixels[1] / down], lines.size);
    return { image: lines, window, reach, sampling: { filter: 'nearest' } };
  };
  const levelOf = (color: string): string => (level === 'red' ? `${color}.r` : `luminance(${color}.rgb)`);
  const pixelAt = (uv: string): string =>
    packed === undefined
      ? levelOf(`image(${uv})`)
      : `laneOf(image(${uv}), imageUv[${packed}] * imageSize[${packed}])`;

  for (const [axis, run] of sweeps) {
    const other = axis ? 0 : 1;
    const texels = Math.ceil(size[other] / 4);
    const four = ['-1.5', '-0.5', '0.5', '1.5'].map((lane) => pixelAt(`imageUv + ${lane} * next`));
    const turned = draw({
      ...common,
      size: along(other, texels, size[axis]),
      inputs: { image: read(along(other, 4 * texels, size[axis]), 0) },
      alpha: 'data',
      uniforms: { next: along(other, 1 / size[other]) },
      glsl: `return vec4(${four.join(', ')});`,
    });
    [lines, packed] = [run(turned), other];
  }
  return draw({
    ...common,
    size,
    inputs: { image: read(size, 0) },
    alpha: 'premultiplied',
    opaque: true,
    glsl: `return vec4(${pixelAt('imageUv')});`,
  });
}
