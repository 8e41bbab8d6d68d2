// Spatial filters on the CPU, written from their formulas and sharing nothing with the source.
// Each is a function of premultiplied bytes and its parameters, and gives premultiplied bytes.
import { paint, pixelAt } from './images.js';
import { bilinear, clamp, dot, gaussian, luminance, mix, smoothstep } from './reference.js';

const { abs, atan2, cos, floor, hypot, max, min, PI, sin, sqrt } = Math;
const CLEAR = [0, 0, 0, 0];
const MIDDLE = [0.5, 0.5];
const K9 = [0.05, 0.09, 0.12, 0.15, 0.18, 0.15, 0.12, 0.09, 0.05];

const read = (image, u, v) => bilinear(image, u * image.width, v * image.height);
const straight = ([red, green, blue, alpha]) =>
  [red, green, blue].map((level) => (alpha ? level / alpha : 0));
const withAlpha = (color, alpha) => [...color.map((value) => clamp(value) * alpha), alpha];
const distance = (image, u, v, [x, y]) => hypot(u - x, ((v - y) * image.height) / image.width);
const modulo = (value, period) => value - period * floor(value / period);

/** `colorAt(u, v, x, y)` gives premultiplied levels. */
function each({ width, height }, colorAt) {
  return paint(width, height, (x, y) => colorAt((x + 0.5) / width, (y + 0.5) / height, x, y));
}

function weightedMean(colors, weights) {
  const total = weights.reduce((sum, weight) => sum + weight);
  return [0, 1, 2, 3].map(
    (channel) =>
      dot(
        colors.map((color) => color[channel]),
        weights,
      ) / total,
  );
}

const lineOf = (image, u, v, right, down) =>
  K9.map((_, at) => read(image, u + (at - 4) * right, v + (at - 4) * down));

function bothWays(image, spacing, colorAt) {
  const pass = (input, right, down) => each(input, (u, v) => colorAt(lineOf(input, u, v, right, down), u, v));
  return pass(pass(image, 0, spacing / image.height), spacing / image.width, 0);
}

function partlyBlurred(image, sigma, shareAt) {
  const blurred = gaussian(image, sigma);
  return each(image, (u, v, x, y) =>
    pixelAt(image, x, y).map((level, channel) => mix(level, pixelAt(blurred, x, y)[channel], shareAt(u, v))),
  );
}

const scaled = (image, [x, y], factorAt) =>
  each(image, (u, v) => {
    const factor = factorAt(distance(image, u, v, [x, y]));
    return read(image, x + (u - x) * factor, y + (v - y) * factor);
  });

function sphere(image, { center = MIDDLE, radius = 0.25, refractiveIndex: index = 0.71 }, colorAt) {
  return each(image, (u, v) => {
    const [x, y] = [(u - center[0]) / radius, ((v - center[1]) * image.height) / image.width / radius];
    if (hypot(x, y) > 1) return CLEAR;
    const z = sqrt(1 - x * x - y * y);
    return colorAt(x, y, z, index * z - sqrt(1 - index ** 2 * (1 - z * z)));
  });
}

/** `colorAt` gets the colour at the cell's centre, the distance to there in half cells, and u, v. */
function cells(image, side, colorAt) {
  const tall = (side * image.width) / image.height;
  return each(image, (u, v) => {
    const middle = [(floor(u / side + 1e-9) + 0.5) * side, (floor(v / tall + 1e-9) + 0.5) * tall];
    return colorAt(read(image, ...middle), (2 * distance(image, u, v, middle)) / side, u, v);
  });
}

function kuwahara(image, radius, order) {
  return each(image, (_u, _v, x, y) => {
    const squares = order.map(([right, down]) => {
      const colors = [];
      for (let row = 0; row <= radius; row++)
        for (let column = 0; column <= radius; column++)
          colors.push(pixelAt(image, x + column * right, y + row * down));
      const mean = weightedMean(
        colors,
        colors.map(() => 1),
      );
      return { mean, spread: colors.reduce((sum, color) => sum + dot(color, color) - dot(mean, mean), 0) };
    });
    return squares.reduce((best, square) => (square.spread < best.spread - 1e-6 ? square : best)).mean;
  });
}

function toon(image, { threshold = 0.2, quantizationLevels: levels = 10 }) {
  return each(image, (_u, _v, x, y) => {
    const at = (right, down) => luminance(straight(pixelAt(image, x + right, y + down)));
    const slope = (difference) => dot([1, 2, 1], [-1, 0, 1].map(difference));
    const edge = hypot(
      slope((row) => at(1, row) - at(-1, row)),
      slope((column) => at(column, 1) - at(column, -1)),
    );
    const pixel = pixelAt(image, x, y);
    const banded = straight(pixel).map((value) =>
      edge >= threshold ? 0 : floor(value * levels + 0.5) / levels,
    );
    return withAlpha(banded, pixel[3]);
  });
}

export function padded(image, { top = 0, right = 0, bottom = 0, left = 0, color = CLEAR }) {
  return paint(image.width + left + right, image.height + top + bottom, (x, y) =>
    x >= left && y >= top && x < left + image.width && y < top + image.height
      ? pixelAt(image, x - left, y - top)
      : withAlpha(color.slice(0, 3), 255 * (color[3] ?? 1)),
  );
}

const grown = (image, x, y = x) => padded(image, { left: x, right: x, top: y, bottom: y });

function behind(image, color, shareAt) {
  return each(image, (_u, _v, x, y) => {
    const pixel = pixelAt(image, x, y);
    const under = withAlpha(color.slice(0, 3), (color[3] ?? 1) * clamp(shareAt(x, y)) * (255 - pixel[3]));
    return pixel.map((level, channel) => level + under[channel]);
  });
}

/** Lanczos 3 of the part `[x, y, width, height]`, in pixels. It is rounded between the two axes. */
export function lanczos(image, width, height, part = [0, 0, image.width, image.height]) {
  const sinc = (x) => (x ? sin(PI * x) / (PI * x) : 1);
  function resample(at, start, ratio, pixelOf) {
    const [middle, stretch] = [start + (at + 0.5) * ratio - 0.5, max(ratio, 1)];
    const taps = [];
    for (let tap = Math.ceil(middle - 3 * stretch); tap < middle + 3 * stretch; tap++) taps.push(tap);
    const weights = taps.map((tap) => sinc((tap - middle) / stretch) * sinc((tap - middle) / stretch / 3));
    const color = weightedMean(taps.map(pixelOf), weights);
    return color.map((level) => (min(level, color[3]) * 255) / max(color[3], 255));
  }
  const tall = paint(image.width, height, (x, y) =>
    resample(y, part[1], part[3] / height, (tap) => pixelAt(image, x, tap)),
  );
  return paint(width, height, (x, y) =>
    resample(x, part[0], part[2] / width, (tap) => pixelAt(tall, tap, y)),
  );
}

export const SPATIAL = {
  singleComponentGaussianBlur(image, { blurRadiusInPixels = 2 }) {
    const blurred = gaussian(image, blurRadiusInPixels);
    return each(image, (_u, _v, x, y) => [0, 0, 0, 3].map((channel) => pixelAt(blurred, x, y)[channel]));
  },
  bilateral: (image, { texelSpacingMultiplier = 4, distanceNormalizationFactor: factor = 8 }) =>
    bothWays(image, texelSpacingMultiplier, (taps) => {
      const away = (tap) => hypot(...tap.map((level, channel) => level - taps[4][channel])) / 255;
      return weightedMean(
        taps,
        taps.map((tap, at) => K9[at] * max(0, 1 - factor * away(tap))),
      );
    }),
  gaussianBlurPosition: (image, { blurSize = 1, blurCenter = MIDDLE, blurRadius = 1 }) =>
    bothWays(image, blurSize, (taps, u, v) =>
      distance(image, u, v, blurCenter) < blurRadius ? weightedMean(taps, K9) : taps[4],
    ),
  gaussianSelectiveBlur(image, params) {
    const { excludeCircleRadius: radius = 0.1875, excludeBlurSize: rim = 0.09375 } = params;
    return partlyBlurred(image, params.blurRadiusInPixels ?? 5, (u, v) =>
      smoothstep(radius - rim, radius, distance(image, u, v, params.excludeCirclePoint ?? MIDDLE)),
    );
  },
  tiltShift(image, params) {
    const { topFocusLevel: top = 0.4, bottomFocusLevel: bottom = 0.6, focusFallOffRate: rate = 0.2 } = params;
    const shareAt = (_, v) => 1 - smoothstep(top - rate, top, v) + smoothstep(bottom, bottom + rate, v);
    return partlyBlurred(image, params.blurRadiusInPixels ?? 7, shareAt);
  },
  iosBlur(
    image,
    { blurRadiusInPixels = 12, saturation = 0.8, downsampling = 4, rangeReductionFactor = 0.6 },
  ) {
    const recolor = (input, change) =>
      each(input, (_u, _v, x, y) => {
        const pixel = pixelAt(input, x, y);
        return withAlpha(
          straight(pixel).map((value) => change(value, luminance(straight(pixel)))),
          pixel[3],
        );
      });
    const saturated = recolor(image, (value, light) => mix(light, value, saturation));
    const blurred = gaussian(saturated, blurRadiusInPixels * downsampling);
    return recolor(blurred, (value, light) => value + (0.5 - light) * rangeReductionFactor);
  },
  motionBlur(image, { blurSize = 2.5, blurAngle = 0 }) {
    const [right, down] = [cos, sin].map((part) => blurSize * part((blurAngle * PI) / 180));
    return each(image, (u, v) =>
      weightedMean(lineOf(image, u, v, right / image.width, down / image.height), K9),
    );
  },
  zoomBlur: (image, { blurSize = 1, blurCenter: [x, y] = MIDDLE }) =>
    each(image, (u, v) =>
      weightedMean(lineOf(image, u, v, ((x - u) * blurSize) / 100, ((y - v) * blurSize) / 100), K9),
    ),

  bulgeDistortion: (image, { center = MIDDLE, radius = 0.25, scale = 0.5 }) =>
    scaled(image, center, (away) => (away < radius ? (1 - scale * (1 - away / radius)) ** 2 : 1)),
  pinchDistortion: (image, { center = MIDDLE, radius = 1, scale = 0.5 }) =>
    scaled(image, center, (away) => (away < radius ? 1 + scale * (1 - 2 * away) : 1)),
  stretchDistortion(image, { center = MIDDLE }) {
    const moved = (at, middle) =>
      middle + (at - middle) * (0.5 + 0.5 * smoothstep(0.25, 0.5, 2 * abs(at - middle)));
    return each(image, (u, v) => read(image, moved(u, center[0]), moved(v, center[1])));
  },
  swirl: (image, { center: [x, y] = MIDDLE, radius = 0.5, angle = 1 }) =>
    each(image, (u, v) => {
      const away = hypot(u - x, v - y);
      const turn = atan2(v - y, u - x) + 8 * angle * max(0, 1 - away / radius) ** 2;
      return read(image, x + away * cos(turn), y + away * sin(turn));
    }),
  sphereRefraction: (image, params) =>
    sphere(image, params, (x, y, _, t) => read(image, 0.5 + (t * x) / 2, 0.5 + (t * y) / 2)),
  glassSphere: (image, params) =>
    sphere(image, params, (x, y, z, t) => {
      const light = 2.5 * (1 - z ** 0.25) + 0.8 * clamp((y / 2 - x / 2 + z) / sqrt(1.5)) ** 15;
      return read(image, 0.5 - t * x, 0.5 - t * y).map((level) => level + 255 * light);
    }),
  transform(image, { affineTransform: [a, b, c, d, tx, ty] = [1, 0, 0, 1, 0, 0], transform3D, ...options }) {
    const m = transform3D ?? [
      [a, b, 0, 0],
      [c, d, 0, 0],
      [0, 0, 1, 0],
      [tx, ty, 0, 1],
    ];
    const k = options.ignoreAspectRatio ? 1 : image.height / image.width;
    const [start, span] = options.anchorTopLeft ? [0, 1] : [-1, 2];
    return each(image, (u, v) => {
      // (x, y, 0, 1)·m lands on this pixel: two equations in x and y, solved by Cramer's rule.
      const [[p, q, r], [s, t, w]] = [start + span * u, (start + span * v) * k].map((place, axis) =>
        [0, 1, 3].map((row) => m[row][axis] - place * m[row][3]),
      );
      const [x, y] = [(q * w - r * t) / (p * t - q * s), (r * s - p * w) / (p * t - q * s)];
      const [depth, divisor] = [2, 3].map((column) => x * m[0][column] + y * m[1][column] + m[3][column]);
      const from = [(x - start) / span, (y / k - start) / span];
      return from.every((at) => at >= 0 && at <= 1) && abs(depth) <= (divisor * span) / 2
        ? read(image, ...from)
        : CLEAR;
    });
  },
  flip: (image, { direction = 'horizontal' }) =>
    each(image, (u, v) =>
      read(image, direction === 'vertical' ? u : 1 - u, direction === 'horizontal' ? v : 1 - v),
    ),
  rotate(image, { angle = 0, bounds = 'grow' }) {
    const turn = (angle * PI) / 180;
    const side = (near, far) =>
      bounds === 'keep' ? near : Math.ceil(near * abs(cos(turn)) + far * abs(sin(turn)) - 1e-9);
    const [width, height] = [side(image.width, image.height), side(image.height, image.width)];
    const bordered = grown(image, 1);
    return paint(width, height, (column, row) => {
      const [x, y] = [column + 0.5 - width / 2, row + 0.5 - height / 2];
      const [away, from] = [hypot(x, y), atan2(y, x) - turn];
      return bilinear(
        bordered,
        bordered.width / 2 + away * cos(from),
        bordered.height / 2 + away * sin(from),
      );
    });
  },
  pad: padded,
  lanczosResampling: (image, { outputSize = [image.width, image.height] }) => lanczos(image, ...outputSize),
  resize: (image, { width = image.width }) =>
    lanczos(image, width, Math.round((width * image.height) / image.width)),

  pixellate: (image, { fractionalWidthOfAPixel: side = 0.05 }) => cells(image, side, (color) => color),
  pixellatePosition: (image, { fractionalWidthOfAPixel: side = 0.05, center = MIDDLE, radius = 0.25 }) =>
    cells(image, side, (color, _, u, v) =>
      distance(image, u, v, center) < radius ? color : read(image, u, v),
    ),
  polarPixellate: (image, { center: [x, y] = MIDDLE, pixelSize: [ring, sector] = [0.05, 0.05] }) =>
    each(image, (u, v) => {
      const away = (floor((2 * hypot(u - x, v - y)) / ring) * ring + 0.03) / 2;
      const turn = floor(atan2(v - y, u - x) / sector) * sector;
      return read(image, x + away * cos(turn), y + away * sin(turn));
    }),
  polkaDot: (image, { fractionalWidthOfAPixel: side = 0.05, dotScaling = 0.9 }) =>
    cells(image, side, (color, away) => (away <= dotScaling ? color : [0, 0, 0, color[3]])),
  halftone: (image, { fractionalWidthOfAPixel: side = 0.01 }) =>
    cells(image, side, (color, away) =>
      withAlpha(Array(3).fill(Number(away > 1 - luminance(straight(color)))), color[3]),
    ),
  crosshatch: (image, { crossHatchSpacing: spacing = 0.03, lineWidth = 0.003 }) =>
    each(image, (u, v, x, y) => {
      const pixel = pixelAt(image, x, y);
      const layers = [
        [1, u + v],
        [0.75, u - v],
        [0.5, u + v - spacing / 2],
        [0.3, u - v - spacing / 2],
      ];
      const inked = layers.some(
        ([below, at]) => luminance(straight(pixel)) < below && modulo(at, spacing) <= lineWidth,
      );
      return withAlpha(Array(3).fill(Number(!inked)), pixel[3]);
    }),
  cgaColorspace: (image) =>
    each(image, (u, v) => {
      const pixel = read(image, floor(200 * u + 1e-9) / 200, floor(320 * v + 1e-9) / 320);
      const away = (ink) => hypot(...straight(pixel).map((value, channel) => value - ink[channel]));
      const inks = [
        [0, 0, 0],
        [1, 1, 1],
        [1 / 3, 1, 1],
        [1, 1 / 3, 1],
      ];
      return withAlpha(
        inks.reduce((best, ink) => (away(ink) < away(best) ? ink : best)),
        pixel[3],
      );
    }),
  toon,
  kuwahara: (image, { radius = 3 }) =>
    kuwahara(image, radius, [
      [-1, -1],
      [1, -1],
      [1, 1],
      [-1, 1],
    ]),
  kuwaharaRadius3: (image) =>
    kuwahara(image, 3, [
      [-1, -1],
      [-1, 1],
      [1, 1],
      [1, -1],
    ]),

  dropShadow(
    input,
    { offsetX = 6, offsetY = 6, blurRadiusInPixels: sigma = 6, color = [0, 0, 0, 0.5], grow = true },
  ) {
    const image = grow ? grown(input, 3 * sigma + abs(offsetX), 3 * sigma + abs(offsetY)) : input;
    const blurred = gaussian(image, sigma);
    return behind(image, color, (x, y) => pixelAt(blurred, x - offsetX, y - offsetY)[3] / 255);
  },
  glow(input, { blurRadiusInPixels: sigma = 8, color = [1, 1, 1], strength = 2, grow = true }) {
    const image = grow ? grown(input, 3 * sigma) : input;
    const blurred = gaussian(image, sigma);
    return behind(image, color, (x, y) => (strength * pixelAt(blurred, x, y)[3]) / 255);
  },
  bloom(input, { threshold = 0.7, intensity = 1, blurRadiusInPixels: sigma = 12, grow = true }) {
    const hasAlpha = input.data.some((level, index) => index % 4 === 3 && level < 255);
    const image = grow && hasAlpha ? grown(input, 3 * sigma) : input;
    const bright = each(image, (_u, _v, x, y) => {
      const share = clamp((max(...straight(pixelAt(image, x, y))) - threshold) / (1 - threshold));
      return pixelAt(image, x, y).map((level) => level * share);
    });
    const spill = gaussian(bright, sigma);
    return each(image, (_u, _v, x, y) => {
      const light = pixelAt(spill, x, y)
        .slice(0, 3)
        .map((level) => clamp((level * intensity) / 255));
      return pixelAt(image, x, y).map((level, channel) => mix(level, 255, light[channel] ?? max(...light)));
    });
  },
  skinSmoothing(
    image,
    { amount = 0.75, blurRadiusInPixels: sigma = 5, edgeThreshold = 0.07, skinOnly = true },
  ) {
    const blurred = gaussian(image, sigma);
    const colorsAt = (x, y) => [image, blurred].map((each) => straight(pixelAt(each, x, y)));
    const contrastOf = (color, mean) =>
      hypot(...color.map((value, channel) => value - mean[channel])) /
      sqrt(3) /
      (luminance(mean) + 0.05) /
      edgeThreshold;
    const energy = gaussian(
      each(image, (_u, _v, x, y) =>
        withAlpha([contrastOf(...colorsAt(x, y)) ** 2 / 16, 0, 0], pixelAt(image, x, y)[3]),
      ),
      sigma,
    );
    const band = (value, a, b, c, d) => smoothstep(a, b, value) - smoothstep(c, d, value);
    return each(image, (_u, _v, x, y) => {
      const [color, mean] = colorsAt(x, y);
      const [red, green, blue] = mean;
      const skin =
        red > blue &&
        band(1 - blue / red, 0.02, 0.06, 0.75, 0.9) *
          band((green - blue) / (red - blue), -0.35, -0.05, 0.8, 1);
      const contrast = max(4 * sqrt(straight(pixelAt(energy, x, y))[0]), contrastOf(color, mean) / 2);
      const share = amount * (1 - smoothstep(0.8, 1.6, contrast)) * (skinOnly ? skin : 1);
      return withAlpha(
        color.map((value, channel) => mix(value, mean[channel], share)),
        pixelAt(image, x, y)[3],
      );
    });
  },
  roundedCorners(image, params) {
    const radius = min(params.radius ?? 16, image.width / 2, image.height / 2);
    return each(image, (_u, _v, x, y) => {
      const past = (at, side) => max(0, abs(at + 0.5 - side / 2) - side / 2 + radius);
      const cover = clamp(radius + 0.5 - hypot(past(x, image.width), past(y, image.height)));
      return pixelAt(image, x, y).map((level) => level * cover);
    });
  },
  dither(image, { levels = 4, dotSize = 1 }) {
    const bayer = (x, y, side) =>
      side === 1
        ? 0
        : 4 * bayer(x % (side / 2), y % (side / 2), side / 2) +
          [0, 2, 3, 1][floor((2 * x) / side) + 2 * floor((2 * y) / side)];
    return each(image, (_u, _v, x, y) => {
      const bias = (bayer(floor(x / dotSize) % 8, floor(y / dotSize) % 8, 8) + 0.5) / 64;
      const pixel = pixelAt(image, x, y);
      return withAlpha(
        straight(pixel).map((value) => floor(value * (levels - 1) + bias) / (levels - 1)),
        pixel[3],
      );
    });
  },
};
