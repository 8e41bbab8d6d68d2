// A grey image fills one channel of four. A filter that works along one axis treats its channels alike and its
// lines apart, so with four lines side by side in each texel it does the same job in a quarter of the reads.
import { toUv, type Size } from '../base/geometry.js';
import { draw, type DrawOptions, type ReadOptions, type Recipe } from '../core/index.js';
import { along, type Axis } from './separable.js';

/** Passes that look along `axis` only, and give an image of the size that they got. */
export type Sweep = readonly [axis: Axis, run: (image: Recipe) => Recipe];

/** `texel` is a place along the packed axis, in texels. */
export const LANE_OF = `float laneOf(vec4 lanes, float texel) {
  vec2 pair = fract(texel) < 0.5 ? lanes.xy : lanes.zw;
  return fract(2.0 * texel) < 0.5 ? pair.x : pair.y;
}`;

interface LaneOptions extends Pick<DrawOptions, 'helpers' | 'uniforms' | 'format'> {
  /** GLSL for the number that stands for a pixel. Default: its red. */
  readonly levelOf?: (color: string) => string;
  /** GLSL for the grey that a swept number stands for. Default: itself. */
  readonly greyOf?: (level: string) => string;
  /** A texel holds four neighbours on one line instead, for sweeps that can use each of them several times. */
  readonly lengthwise?: boolean;
}

/** Runs `sweeps` in turn on one number for each pixel of `image`, and gives the result as opaque grey. Their axes must alternate. */
export function inLanes(
  name: string,
  image: Recipe,
  sweeps: readonly Sweep[],
  {
    levelOf = (color) => `${color}.r`,
    greyOf = String,
    lengthwise,
    helpers = [],
    uniforms,
    format,
  }: LaneOptions = {},
): Recipe {
  const { size, fullSize } = image;
  const common = { name: `${name} (lanes)`, fullSize, helpers: [LANE_OF, ...helpers] };
  let lines = image;
  /** The axis along which a texel of `lines` holds four pixels. */
  let packed: Axis | undefined;
  const read = (pixels: Size, reach: number): ReadOptions => {
    const [across, down] = packed === undefined ? [1, 1] : along(packed, 4, 1);
    const window = toUv([0, 0, pixels[0] / across, pixels[1] / down], lines.size);
    return { image: lines, window, reach, sampling: { filter: 'nearest' } };
  };
  const pixelAt = (uv: string): string =>
    packed === undefined
      ? levelOf(`image(${uv})`)
      : `laneOf(image(${uv}), imageUv[${packed}] * imageSize[${packed}])`;

  for (const [axis, run] of sweeps) {
    const abreast = lengthwise ? axis : axis ? 0 : 1;
    const lineCount = size[1 - abreast];
    const texels = Math.ceil(size[abreast] / 4);
    const four = ['-1.5', '-0.5', '0.5', '1.5'].map((lane) => pixelAt(`imageUv + ${lane} * next`));
    const turned = draw({
      ...common,
      size: along(abreast, texels, lineCount),
      inputs: { image: read(along(abreast, 4 * texels, lineCount), 0) },
      alpha: 'data',
      format,
      uniforms: { ...uniforms, next: along(abreast, 1 / size[abreast]) },
      glsl: `return vec4(${four.join(', ')});`,
    });
    [lines, packed] = [run(turned), abreast];
  }
  return draw({
    ...common,
    size,
    inputs: { image: read(size, 0) },
    alpha: 'premultiplied',
    opaque: true,
    uniforms,
    glsl: `return vec4(${greyOf(pixelAt('imageUv'))});`,
  });
}
