import { defineFilter, draw, scaleOf, type ReadOptions, type Recipe } from '../../core/index.js';
import { grow, sizeOf, toUv, wholeRect } from '../../base/geometry.js';
import { filterAt } from '../sampling.js';
import { along, separable, type Axis } from '../separable.js';

/** The widest box that five bilinear reads of the image itself cover. */
const ONE_PASS = 9;

type Run = readonly [offset: number, pixels: number];

/** The exact mean of a square, clamped to the edge. Each tripling of the radius adds one pass an axis. */
export const boxBlur = defineFilter({
  name: 'boxBlur',
  params: {
    /** The square's side is twice this, plus one. A fraction gives the outermost pixels part weight. */
    blurRadiusInPixels: { type: 'number', default: 4, range: [0, 40], limits: [0, 1000], unit: 'pixels' },
    /** Multiplies the radius. No pixel is skipped. */
    texelSpacingMultiplier: { type: 'number', default: 1, range: [1, 4], limits: [0, 8] },
  },
  build({ blurRadiusInPixels, texelSpacingMultiplier }, [image]) {
    return separable(image, boxPass(image, blurRadiusInPixels * texelSpacingMultiplier));
  },
});

/** One axis of the blur of `image`, for a radius in full-size pixels. */
export function boxPass(image: Recipe, radius: number): (input: Recipe, axis: Axis) => Recipe {
  const width = Math.max(1, (2 * radius + 1) * scaleOf(image));
  return (input, axis) => mean(input, axis, width, 0);
}

/**
 * The mean of `width` pixels is that of three narrower boxes side by side and the few pixels left at each end.
 * The result runs `margin` pixels past the image, to where clamping it is the same as clamping the image.
 */
function mean(image: Recipe, axis: Axis, width: number, margin: number): Recipe {
  const third = width > ONE_PASS ? 2 * Math.floor((width - 1) / 6) + 1 : 1;
  const innerMargin = (third - 1) / 2;
  const boxes = third > 1 ? mean(image, axis, third, innerMargin) : image;
  const beside: Run = third > 1 ? [third, third] : run(1, Math.min(2, (width - 1) / 2));
  const covered = third + 2 * beside[1];
  const ends = run((covered + 1) / 2, (width - covered) / 2);

  const size = sizeOf(grow(wholeRect(image.size), ...along(axis, margin)));
  const read = (input: Recipe, extra: number, [reach]: Run): ReadOptions => {
    const [x, y] = along(axis, extra - margin);
    const filter = filterAt([reach]);
    return { image: input, reach, window: toUv([x, y, ...size], input.size), sampling: { filter } };
  };
  const tap = (input: Recipe, [offset, pixels]: Run): number[] => [
    ...along(axis, offset / input.size[axis]),
    pixels / width,
  ];
  return draw({
    name: 'boxBlur',
    size,
    fullSize: margin ? undefined : image.fullSize,
    inputs: {
      own: read(boxes, innerMargin, [0, 0]),
      boxes: read(boxes, innerMargin, beside),
      image: read(image, 0, ends),
    },
    alpha: 'premultiplied',
    opaque: image.content === 'opaque',
    uniforms: { middle: third / width, beside: tap(boxes, beside), ends: tap(image, ends) },
    glsl: `vec4 sum = own(boxesUv) * middle + (boxes(boxesUv - beside.xy) + boxes(boxesUv + beside.xy)) * beside.z;
      if (ends.z != 0.0) sum += (image(imageUv - ends.xy) + image(imageUv + ends.xy)) * ends.z;
      return sum;`,
  });
}

/** One bilinear read that weighs up to two pixels from `first` on, or takes back part of the one before. */
function run(first: number, pixels: number): Run {
  return [pixels < 0 ? first - 1 : first + Math.max(0, pixels - 1) / Math.max(1, pixels), pixels];
}
