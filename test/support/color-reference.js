// The colour filters and blends on the CPU, written from their formulas and sharing nothing with the source.
import { paint, pixelAt } from './images.js';
import { clamp, dot, luminance, mix, POINTWISE, smoothstep } from './reference.js';

export const lum = (color) => dot([0.3, 0.59, 0.11], color);
export const overlay = (x, y) => (x < 0.5 ? 2 * x * y : 1 - 2 * (1 - x) * (1 - y));
const sum = (values) => values.reduce((total, value) => total + value);
const mixEach = (from, to, share) => [0, 1, 2].map((at) => mix(from[at], to[at], share));

export function toHsv([red, green, blue]) {
  const value = Math.max(red, green, blue);
  const chroma = value - Math.min(red, green, blue);
  if (!chroma) return [0, 0, value];
  const sixths =
    value === red
      ? (green - blue) / chroma
      : value === green
        ? 2 + (blue - red) / chroma
        : 4 + (red - green) / chroma;
  return [((sixths + 6) % 6) / 6, chroma / value, value];
}

export function fromHsv([hue, saturation, v]) {
  const sixths = 6 * (hue - Math.floor(hue));
  const part = sixths % 1;
  const [p, q, t] = [1, part, 1 - part].map((share) => v * (1 - saturation * share));
  return [
    [v, t, p],
    [q, v, p],
    [p, v, t],
    [p, q, v],
    [t, p, v],
    [v, p, q],
  ][Math.floor(sixths) % 6];
}

/** A natural spline by its slopes, found by iteration. */
export function spline(points) {
  const knots = points.toSorted((a, b) => a[0] - b[0]);
  const slopes = knots.map(() => 0);
  for (let sweep = 0; sweep < 200; sweep++) {
    knots.forEach(([x, y], at) => {
      const beside = [at - 1, at + 1].filter((other) => knots[other]);
      const weights = beside.map((other) => 1 / Math.abs(knots[other][0] - x));
      const pulls = beside.map(
        (other) => (3 * (knots[other][1] - y)) / (knots[other][0] - x) - slopes[other],
      );
      slopes[at] = dot(weights, pulls) / (2 * sum(weights));
    });
  }
  return (x) => {
    if (x <= knots[0][0]) return knots[0][1];
    if (x >= knots.at(-1)[0]) return knots.at(-1)[1];
    const at = knots.findLastIndex((knot) => knot[0] <= x);
    const [[x0, y0], [x1, y1]] = knots.slice(at);
    const [h, t] = [x1 - x0, (x - x0) / (x1 - x0)];
    return clamp(
      mix(y0, y1, t * t * (3 - 2 * t)) + h * t * (1 - t) * ((1 - t) * slopes[at] - t * slopes[at + 1]),
    );
  };
}

export function chromaKeep(color, { colorToReplace, thresholdSensitivity, smoothing }) {
  const chroma = ([red, green, blue]) => {
    const y = 0.2989 * red + 0.5866 * green + 0.1145 * blue;
    return [0.7132 * (red - y), 0.5647 * (blue - y)];
  };
  const [own, key] = [chroma(color), chroma(colorToReplace)];
  return smoothstep(
    thresholdSensitivity,
    thresholdSensitivity + smoothing,
    Math.hypot(own[0] - key[0], own[1] - key[1]),
  );
}

/** Each maps straight RGB to RGB or RGBA, given all its parameters and the pixel's `uv` and `alpha`. */
export const COLOR = {
  ...Object.fromEntries(
    Object.entries(POINTWISE).map(([name, make]) => [name, (c, p, { uv }) => make(p)(c, uv)]),
  ),
  exposure: (c, p) => c.map((x) => x * 2 ** p.exposure),
  gamma: (c, p) => c.map((x) => x && x ** p.gamma),
  vibrance: (c, p) => c.map((x) => x + 3 * p.vibrance * (Math.max(...c) - sum(c) / 3) * (x - Math.max(...c))),
  rgb: (c, p) => [c[0] * p.red, c[1] * p.green, c[2] * p.blue],
  opacity: (c, p, { alpha }) => [...c, alpha * p.opacity],
  colorInvert: (c) => c.map((x) => 1 - x),
  grayscale: (c) => c.map(() => luminance(c)),
  levels: (c, p) =>
    c.map((x, at) =>
      mix(p.minOut[at], p.maxOut[at], clamp((x - p.min[at]) / (p.max[at] - p.min[at])) ** (1 / p.gamma[at])),
    ),
  colorMatrix: (c, p, { alpha }) =>
    [...c, alpha].map((x, at, all) => mix(x, dot(p.colorMatrix[at], all), p.intensity)),
  hsb(c, p) {
    const angle = (p.rotateHue * Math.PI) / 180;
    const turned = c.map(
      (x, at) =>
        mix(sum(c) / 3, x, Math.cos(angle)) +
        ((c[(at + 2) % 3] - c[(at + 1) % 3]) * Math.sin(angle)) / Math.sqrt(3),
    );
    return turned.map((x) => p.adjustBrightness * (lum(c) + p.adjustSaturation * (x - lum(turned))));
  },
  whiteBalance(c, p) {
    const q = dot([0.211456, -0.522591, 0.31135], c) + 0.0005226 * p.tint;
    const yiq = [
      dot([0.299, 0.587, 0.114], c),
      dot([0.595716, -0.274453, -0.321263], c),
      Math.min(Math.max(q, -0.5226), 0.5226),
    ];
    const tinted = [
      [1, 0.9563, 0.621],
      [1, -0.2721, -0.6474],
      [1, -1.107, 1.7046],
    ].map((row) => dot(row, yiq));
    const share = (p.temperature - 5000) * (p.temperature < 5000 ? 0.0004 : 0.00006);
    return tinted.map((x, at) => mix(x, overlay(x, [0.93, 0.54, 0][at]), share));
  },
  highlightShadow(c, p) {
    const l = 0.3 * sum(c);
    const [P, Q] = [l ** (1 / (1 + p.shadows)), (1 - l) ** (1 / (2 - p.highlights))];
    const [lift, cut] = [clamp(P - 0.76 * P * P - l), -clamp(-(1 - Q + 0.8 * Q * Q - l))];
    return c.map((x) => l && (x * (l + lift + cut)) / l);
  },
  highlightShadowTint: (c, p) =>
    c.map((x, at) => {
      const y = luminance(c);
      const s = mix(x, Math.max(x, mix(p.shadowTintColor[at], x, y)), p.shadowTintIntensity);
      return mix(s, mix(x, Math.min(s, mix(s, p.highlightTintColor[at], y)), p.highlightTintIntensity), y);
    }),
  monochrome: (c, p) => c.map((x, at) => mix(x, overlay(luminance(c), p.color[at]), p.intensity)),
  falseColor: (c, p) => mixEach(p.firstColor, p.secondColor, luminance(c)),
  haze: (c, p, { uv }) =>
    c.map((x) => (x - p.distance - p.slope * uv[1]) / (1 - p.distance - p.slope * uv[1])),
  luminanceRange: (c, p) => c.map((x) => x + (0.5 - luminance(c)) * p.rangeReductionFactor),
  skinTone(c, p) {
    const [hue, saturation, value] = toHsv(c);
    const away = 2 * Math.min(Math.abs(hue - p.skinHue), 1 - Math.abs(hue - p.skinHue));
    const weight = p.skinToneAdjust * Math.exp(-away * away * p.skinHueThreshold);
    return p.upperSkinToneColor === 'orange' && p.skinToneAdjust > 0
      ? fromHsv([hue, saturation + weight * p.maxSaturationShift * clamp(saturation / 0.1), value])
      : fromHsv([hue + weight * p.maxHueShift, saturation, value]);
  },
  posterize: (c, p) => c.map((x) => Math.floor(x * p.colorLevels + 0.5) / p.colorLevels),
  solarize: (c, p) => c.map((x) => (luminance(c) > p.threshold + 1e-9 ? 1 - x : x)),
  luminanceThreshold: (c, p) => c.map(() => Number(luminance(c) >= p.threshold - 1e-9)),
  chromaKey: (c, p, { alpha }) => [...c, alpha * chromaKeep(c, p)],
  lumaKey(c, p, { alpha }) {
    const away = p.background === 'white' ? 1 - luminance(c) : luminance(c);
    return [...c, alpha * smoothstep(p.threshold, p.threshold + p.smoothing, away)];
  },
  // In polar form, where the source projects onto two axes.
  greenScreen(c, p, { alpha }) {
    const polar = ([red, green, blue]) => {
      const [x, y] = [(2 * red - green - blue) / Math.sqrt(6), (green - blue) / Math.SQRT2];
      return [Math.hypot(x, y), Math.atan2(y, x)];
    };
    const [[chroma, hue], [keyChroma, keyHue]] = [polar(c), polar(p.keyColor)];
    const off = Math.acos(Math.cos(hue - keyHue));
    const within = (angle) => (chroma * Math.sin(angle - off)) / Math.sin(angle);
    const [noise, brightness] = [2 / 255, Math.max(...p.keyColor)];
    const share = (within(Math.PI / 4) - noise) / Math.max(...c, 0.8 * brightness);
    const clear = (0.999 * (1 - p.tolerance) * (keyChroma - noise)) / brightness;
    const spill = (Math.max(within(Math.PI / 3), 0) / keyChroma) * p.spillRemoval;
    const cleaned = c.map((x, at) => x - spill * (p.keyColor[at] - Math.min(...p.keyColor)));
    return [...cleaned, alpha * (1 - smoothstep(clear * (1 - p.softness), clear, share))];
  },
};

/** One premultiplied pixel as straight RGBA from 0 to 1. */
export function straightAt(image, x, y) {
  const [red, green, blue, alpha] = pixelAt(image, x, y);
  return [...[red, green, blue].map((level) => alpha && level / alpha), alpha / 255];
}

/** Runs a formula over a premultiplied image, and gives one. */
export function applyFormula(image, formula, params) {
  return paint(image.width, image.height, (x, y) => {
    const [red, green, blue, alpha] = straightAt(image, x, y);
    const uv = [(x + 0.5) / image.width, (y + 0.5) / image.height];
    const [r, g, b, a = alpha] = formula([red, green, blue], params, { uv, alpha }).map(clamp);
    return [r * a, g * a, b * a, a].map((value) => 255 * value);
  });
}
