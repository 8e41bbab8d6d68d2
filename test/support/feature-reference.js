// Neighbourhood filters on the CPU, written from their formulas and sharing nothing with the source.
// Each takes an image as it is stored, premultiplied, with its parameters, and gives another.
import { paint, pixelAt } from './images.js';
import { bilinear, clamp, gaussian, luminance, smoothstep } from './reference.js';

const OFFSETS = [-1, 0, 1].flatMap((y) => [-1, 0, 1].map((x) => [x, y]));
const RGB = [0, 1, 2];
const sum = (values) => values.reduce((total, value) => total + value, 0);
const grey = (value) => [+value, +value, +value];
const red = (pixel) => pixel[0];
export const straight = (pixel) => RGB.map((channel) => (pixel[3] ? pixel[channel] / pixel[3] : 0));

/** `formula(at, params)` gives a pixel from 0 to 1, where `at(right, down)` is a neighbour. */
const around =
  (formula) =>
  (image, { texelWidth = 1 / image.width, texelHeight = 1 / image.height, ...params } = {}) => {
    const [across, down] = [texelWidth * image.width, texelHeight * image.height].map(
      (step) => +step.toFixed(6),
    );
    return paint(image.width, image.height, (x, y) =>
      formula(
        (dx, dy) => bilinear(image, x + 0.5 + dx * across, y + 0.5 + dy * down).map((level) => level / 255),
        params,
      ).map((value) => value * 255),
    );
  };

/** Straight colour is convolved and alpha kept. A fainter neighbour counts in part, and this pixel for the rest. */
function convolve(at, weights, bias = 0) {
  const [own, alpha] = [straight(at(0, 0)), at(0, 0)[3]];
  const terms = OFFSETS.map((offset, index) => {
    const share = Math.min(1, at(...offset)[3] / alpha) || 0;
    return straight(at(...offset)).map(
      (value, channel) => weights[index] * (value * share + own[channel] * (1 - share)),
    );
  });
  return [...RGB.map((channel) => alpha * clamp(bias + sum(terms.map((term) => term[channel])))), alpha];
}

function slope(at, middle, of = luminance) {
  const weighted = (axis) =>
    sum(OFFSETS.map((offset) => of(at(...offset)) * offset[axis] * (offset[1 - axis] ? 1 : middle)));
  return [weighted(0), weighted(1)];
}

const sobel = (at, { edgeStrength = 1 }) => edgeStrength * Math.hypot(...slope(at, 2));

function isPeak(at) {
  const [here] = at(0, 0);
  return OFFSETS.every(([x, y]) => (x < 0 || (x === 0 && y < 0) ? here > at(x, y)[0] : here >= at(x, y)[0]));
}

function pattern(at, channel) {
  const order = [
    [1, -1],
    [0, -1],
    [-1, -1],
    [-1, 0],
    [-1, 1],
    [0, 1],
    [1, 1],
    [1, 0],
  ];
  return sum(order.map((offset, bit) => (at(...offset)[channel] >= at(0, 0)[channel]) << bit)) / 255;
}

export const NEIGHBOURHOODS = {
  convolution3x3: around((at, { convolutionKernel = [0, 0, 0, 0, 1, 0, 0, 0, 0] }) =>
    convolve(at, convolutionKernel.flat()),
  ),
  emboss: around((at, { intensity: i = 1 }) => convolve(at, [-2 * i, -i, 0, -i, 1, i, 0, i, 2 * i])),
  laplacian: around((at) => convolve(at, [0.5, 1, 0.5, 1, -6, 1, 0.5, 1, 0.5], 0.5)),
  sharpen: around((at, { sharpness: s = 0 }) => convolve(at, [0, -s, 0, -s, 1 + 4 * s, -s, 0, -s, 0])),
  median: around((at) =>
    [0, 1, 2, 3].map((channel) => OFFSETS.map((offset) => at(...offset)[channel]).sort((a, b) => a - b)[4]),
  ),
  sobelEdgeDetection: around((at, params) => grey(sobel(at, params))),
  prewittEdgeDetection: around((at, { edgeStrength = 1 }) =>
    grey(edgeStrength * Math.hypot(...slope(at, 1))),
  ),
  sketch: around((at, params) => grey(1 - sobel(at, params))),
  thresholdSketch: around((at, { threshold = 0.25, ...params }) => grey(sobel(at, params) < threshold)),
  thresholdEdgeDetection: around((at, { threshold = 0.25, edgeStrength = 1 }) => {
    const y = (...offset) => luminance(at(...offset));
    return grey(edgeStrength * Math.hypot(y(1, 0) - y(-1, 0), y(0, 1) - y(0, -1)) >= threshold);
  }),
  xyDerivative: around((at, { edgeStrength = 1 }) => {
    const [x, y] = slope(at, 1).map((value) => value * edgeStrength);
    return [x * x, y * y, (x * y + 1) / 2];
  }),
  directionalSobelEdgeDetection: around((at) => {
    const gradient = slope(at, 2, red);
    const length = Math.hypot(...gradient);
    const snap = (value) =>
      length > 1e-9 && Math.abs(value) / length >= Math.sin(Math.PI / 8) ? Math.sign(value) : 0;
    return [length, ...gradient.map((value) => (snap(value) + 1) / 2)];
  }),
  directionalNonMaximumSuppression: around((at, { lowerThreshold = 0.1, upperThreshold = 0.5 }) => {
    const [here, green, blue] = at(0, 0);
    const [x, y] = [Math.round(2 * green - 1), Math.round(2 * blue - 1)];
    return grey(
      here >= at(x, y)[0] && here >= at(-x, -y)[0] && smoothstep(lowerThreshold, upperThreshold, here),
    );
  }),
  weakPixelInclusion: around((at) =>
    grey(at(0, 0)[0] >= 0.01 && sum(OFFSETS.map((offset) => at(...offset)[0])) >= 1.5),
  ),
  nonMaximumSuppression: around((at) => (isPeak(at) ? at(0, 0).slice(0, 3) : grey(0))),
  thresholdedNonMaximumSuppression: around((at, { threshold = 0.9 }) =>
    grey(isPeak(at) && at(0, 0)[0] >= threshold),
  ),
  localBinaryPattern: around((at) => grey(pattern(at, 0))),
  colorLocalBinaryPattern: around((at) => RGB.map((channel) => pattern(at, channel))),
};

export function canny(image, { blurRadiusInPixels = 2, lowerThreshold = 0.1, upperThreshold = 0.4 }) {
  const greys = paint(image.width, image.height, (x, y) => grey(luminance(pixelAt(image, x, y))));
  const slopes = NEIGHBOURHOODS.directionalSobelEdgeDetection(gaussian(greys, blurRadiusInPixels));
  const ridges = NEIGHBOURHOODS.directionalNonMaximumSuppression(slopes, { lowerThreshold, upperThreshold });
  return NEIGHBOURHOODS.weakPixelInclusion(ridges);
}

export const CORNER_SCORES = {
  harrisCornerDetection: (a, b, c, sensitivity = 5) => sensitivity * (a * b - c * c - 0.04 * (a + b) ** 2),
  nobleCornerDetection: (a, b, c, sensitivity = 5) => (a + b ? (sensitivity * (a * b - c * c)) / (a + b) : 0),
  shiTomasiFeatureDetection: (a, b, c, sensitivity = 1.5) =>
    sensitivity * (a + b - Math.sqrt((a - b) ** 2 + 4 * c * c)),
};

export function corners(name, image, { blurRadiusInPixels = 2, sensitivity, threshold = 0.2 }) {
  const scores = around((at) => {
    const [a, b, c] = at(0, 0);
    return grey(CORNER_SCORES[name](a, b, 2 * c - 1, sensitivity));
  })(gaussian(NEIGHBOURHOODS.xyDerivative(image), blurRadiusInPixels));
  return NEIGHBOURHOODS.thresholdedNonMaximumSuppression(scores, { threshold });
}

export function colourFast(image, surround, [across, down] = [1, 1]) {
  const ring = [-1, 1].flatMap((x) =>
    [-1, 1].flatMap((y) => [
      [3 * x, y],
      [x, 3 * y],
    ]),
  );
  return paint(image.width, image.height, (x, y) => {
    const taps = ring.map(([dx, dy]) => pixelAt(surround, x + dx * across, y + dy * down));
    const d = RGB.map((channel) => sum(taps.map((tap) => tap[channel])) / 8 - pixelAt(image, x, y)[channel]);
    const along = (axis) =>
      sum(
        RGB.map(
          (channel) => Math.abs(d[channel]) * sum(taps.map((tap, index) => tap[channel] * ring[index][axis])),
        ),
      );
    return [
      ...d.map((value) => (value + 255) / 2),
      (255 * (Math.atan2(along(1), along(0)) + Math.PI)) / (2 * Math.PI),
    ];
  });
}

/** `pick` of each channel over the whole square. */
export function extreme(image, pick, { radius = 1, horizontalTexelSpacing = 1, verticalTexelSpacing = 1 }) {
  const steps = Array.from({ length: 2 * radius + 1 }, (_, index) => index - radius);
  const along = (input, dx, dy) =>
    paint(image.width, image.height, (x, y) => {
      const pixels = steps.map((step) => pixelAt(input, x + step * dx, y + step * dy));
      return [0, 1, 2, 3].map((channel) => pick(...pixels.map((pixel) => pixel[channel])));
    });
  return along(along(image, 0, verticalTexelSpacing), horizontalTexelSpacing, 0);
}

export function boxMean(image, radius, x, y) {
  const total = [0, 0, 0, 0];
  for (let dy = -radius; dy <= radius; dy++)
    for (let dx = -radius; dx <= radius; dx++)
      pixelAt(image, x + dx, y + dy).forEach((level, channel) => (total[channel] += level));
  return total.map((level) => level / (2 * radius + 1) ** 2);
}
