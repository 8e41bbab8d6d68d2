// Canny's five steps with four neighbours of a row in each texel, which takes a quarter of the reads and writes.
// Every step rounds and clamps as its own filter does.
import { toUv, type Size } from '../../base/geometry.js';
import { draw, type DrawOptions, type ReadOptions, type Recipe } from '../../core/index.js';
import { kernelFor, weightsFor } from '../blur/gaussian-kernel.js';
import { weightedSum } from '../blur/weighted-sum.js';
import { LANE_OF } from '../lanes.js';
import { LUMINANCE } from '../luminance.js';
import { RAMP, rampOf } from '../ramp.js';

/** How many σ the blur covers each way. */
const EXTENT = 3.25;
/** The blur across sees two texels each way. */
const RADIUS = 8;

export const WIDEST_SIGMA = (RADIUS + 0.5) / EXTENT;

const LANES = [0, 1, 2, 3];
const NEAREST = { filter: 'nearest' } as const;

const texelAt = (across: number, down: number): string =>
  `image(imageUv + vec2(${across}, ${down}) * spacing)`;

const PACK = `return vec4(${LANES.map((lane) => `luminance(${texelAt(lane - 1.5, 0)}.rgb)`).join(', ')});`;

function blurAcross(): string {
  const texels = [0, 1, 2, 3, 4].map((at) => `t${at} = ${texelAt(at - 2, 0)}`);
  const moved = (by: number): string =>
    `vec4(${LANES.map((lane) => RADIUS + by + lane)
      .map((at) => `t${at >> 2}[${at & 3}]`)
      .join(', ')})`;
  const terms = Array.from(
    { length: RADIUS },
    (_, at) => `(${moved(-at - 1)} + ${moved(at + 1)}) * ${at < 4 ? 'near' : 'far'}[${at & 3}]`,
  );
  return `vec4 ${texels.join(', ')};
    return t2 * middle + ${terms.join(' + ')};`;
}

/** Where the pixels beside each lane lie past the image, the lane stands in for them. */
const BESIDE = `vec4 leftOf(vec4 lanes, float before, float x) { return vec4(x < 1.0 ? lanes.x : before, lanes.xyz); }
vec4 rightOf(vec4 lanes, float after, float x) {
  return mix(vec4(lanes.yzw, after), lanes, greaterThan(x + vec4(1.5, 2.5, 3.5, 4.5), vec4(width)));
}`;

const COLUMN = 'float x = 4.0 * floor(imageUv.x * imageSize.x);';

/** Sobel's two sums along a row, for the four lanes and for the `outer` pixel on each side of them. */
const sumsOfRow = (row: number): string => `before = ${texelAt(-1, row - 2)};
  lanes = ${texelAt(0, row - 2)};
  after = ${texelAt(1, row - 2)};
  left = leftOf(lanes, before.w, x);
  right = rightOf(lanes, after.x, x);
  outerLeft = vec2(before.z, lanes.w);
  outerRight = vec2(lanes.x, x + 5.5 > width ? after.x : after.y);
  vec4 rise${row} = right - left, sum${row} = left + 2.0 * lanes + right;
  vec2 outerrise${row} = outerRight - outerLeft, outersum${row} = outerLeft + 2.0 * vec2(before.w, after.x) + outerRight;`;

/** The gradient in a row, and its size in levels of a byte. */
const slopeOf = (type: string, part: string, row: number): string => {
  const [rise, sum, across, down] = [`${part}rise`, `${part}sum`, `${part}across${row}`, `${part}down${row}`];
  return `${type} ${across} = ${rise}${row - 1} + 2.0 * ${rise}${row} + ${rise}${row + 1}, ${down} = ${sum}${row + 1} - ${sum}${row - 1};
    ${type} ${part}length${row} = sqrt(${across} * ${across} + ${down} * ${down});
    ${type} ${part}size${row} = floor(min(${part}length${row}, 1.0) * 255.0 + 0.5);`;
};

function ridges(): string {
  const left = (row: number): string => `leftOf(size${row}, outersize${row}.x, x)`;
  const right = (row: number): string => `rightOf(size${row}, outersize${row}.y, x)`;
  return `${COLUMN}
    vec4 before, lanes, after, left, right;
    vec2 outerLeft, outerRight;
    ${[0, 1, 2, 3, 4].map(sumsOfRow).join('\n')}
    ${[1, 2, 3].map((row) => slopeOf('vec4', '', row) + slopeOf('vec2', 'outer', row)).join('\n')}
    if (imageUv.y < spacing.y) { size1 = size2; outersize1 = outersize2; }
    if (imageUv.y > 1.0 - spacing.y) { size3 = size2; outersize3 = outersize2; }
    vec4 least = max(0.382684 * length2, 1e-5), here = size2 / 255.0;
    bvec4 goesAcross = greaterThanEqual(abs(across2), least), goesDown = greaterThanEqual(abs(down2), least);
    vec4 diagonal = mix(max(${right(1)}, ${left(3)}), max(${left(1)}, ${right(3)}), greaterThan(across2 * down2, vec4(0.0)));
    vec4 rival = mix(mix(size2, max(${left(2)}, ${right(2)}), goesAcross), mix(max(size1, size3), diagonal, goesAcross), goesDown);
    return vec4(${LANES.map((lane) => `smoothRamp(here[${lane}], edges)`).join(', ')}) * step(rival, size2);`;
}

const INCLUDE_WEAK = `${COLUMN}
  vec4 here = ${texelAt(0, 0)}, sums = ${texelAt(0, -1)} + here + ${texelAt(0, 1)};
  float before = ${[-1, 0, 1].map((row) => `${texelAt(-1, row)}.w`).join(' + ')};
  float after = ${[-1, 0, 1].map((row) => `${texelAt(1, row)}.x`).join(' + ')};
  return step(0.01, here) * step(1.5, leftOf(sums, before, x) + sums + rightOf(sums, after, x));`;

/** For an image of bytes at full size, and a σ up to `WIDEST_SIGMA`. */
export function cannyInLanes(image: Recipe, sigma: number, lower: number, upper: number): Recipe {
  const name = 'cannyEdgeDetection';
  const { fullSize } = image;
  const [width, height] = image.size;
  const texels = Math.ceil(width / 4);
  /** Draws `columns` texels a row, from the `span` of the input's that starts at `first`. */
  const step = (
    part: string,
    [input, first, span, reach]: readonly [Recipe, number, number, number],
    columns: number,
    { uniforms, ...options }: Partial<DrawOptions>,
  ): Recipe => {
    const window = toUv([first, 0, span, height], input.size);
    const read: ReadOptions = { image: input, window, reach, sampling: NEAREST };
    const size: Size = [columns, height];
    const spacing = input.size.map((side) => 1 / side);
    const common = {
      name: `${name} (${part})`,
      size,
      fullSize,
      inputs: { image: read },
      alpha: 'data',
    } as const;
    return draw({ ...common, uniforms: { ...uniforms, spacing, width }, ...options });
  };

  // A texel past each end holds the outermost pixel, so that the blur clamps to it.
  const grey = step('lanes', [image, -4, 4 * texels + 8, 0], texels + 2, {
    helpers: [LUMINANCE],
    glsl: PACK,
  });
  const [half, ...weights] = [...weightsFor(sigma, EXTENT, 0), ...Array<number>(RADIUS).fill(0)];
  const across = step('blur', [grey, 1, texels, 2], texels, {
    uniforms: { middle: 2 * half!, near: weights.slice(0, 4), far: weights.slice(4, 8) },
    glsl: blurAcross(),
  });
  const { middle, pairs } = kernelFor(sigma, EXTENT, 0);
  const taps = pairs.map(([offset, weight]) => [0, offset, weight] as const);
  const blurred = weightedSum(`${name} (blur)`, across, taps, { middle, alpha: 'data' });
  const thinned = step('ridges', [blurred, 0, texels, 2], texels, {
    helpers: [BESIDE, RAMP],
    uniforms: { edges: rampOf(lower, Math.max(lower, upper)) },
    glsl: ridges(),
  });
  const kept = step('weak edges', [thinned, 0, texels, 1], texels, { helpers: [BESIDE], glsl: INCLUDE_WEAK });
  return step('pixels', [kept, 0, width / 4, 0], width, {
    alpha: 'premultiplied',
    opaque: true,
    helpers: [LANE_OF],
    glsl: 'return vec4(laneOf(image(imageUv), imageUv.x * imageSize.x));',
  });
}
