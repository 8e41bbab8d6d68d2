// Filters on the CPU, written from their formulas and sharing nothing with the source.
import { paint, pixelAt } from './images.js';

export const clamp = (value) => Math.min(Math.max(value, 0), 1);
export const dot = (a, b) => a.reduce((sum, value, index) => sum + value * b[index], 0);
export const mix = (from, to, share) => from + (to - from) * share;
export const luminance = (color) => dot([0.2125, 0.7154, 0.0721], color);

export function smoothstep(from, to, value) {
  const t = clamp((value - from) / (to - from));
  return t * t * (3 - 2 * t);
}

/** Each takes its parameters and gives a function of straight RGB and uv, all from 0 to 1. */
export const POINTWISE = {
  brightness:
    ({ brightness = 0 }) =>
    (color) =>
      color.map((value) => value + brightness),
  contrast:
    ({ contrast = 1 }) =>
    (color) =>
      color.map((value) => (value - 0.5) * contrast + 0.5),
  saturation:
    ({ saturation = 1 }) =>
    (color) =>
      color.map((value) => mix(luminance(color), value, saturation)),
  sepia:
    ({ intensity = 1 }) =>
    (color) =>
      color.map((value, index) =>
        mix(value, [1.2, 1, 0.8][index] * dot([0.299, 0.587, 0.114], color), intensity),
      ),
  hue:
    ({ hue = 90 }) =>
    (color) => {
      const y = dot([0.299, 0.587, 0.114], color);
      const i = dot([0.595716, -0.274453, -0.321263], color);
      const q = dot([0.211456, -0.522591, 0.31135], color);
      const [cos, sin] = [Math.cos((hue * Math.PI) / 180), Math.sin((hue * Math.PI) / 180)];
      const turned = [y, i * cos + q * sin, q * cos - i * sin];
      return [
        dot([1, 0.9563, 0.621], turned),
        dot([1, -0.2721, -0.6474], turned),
        dot([1, -1.107, 1.7046], turned),
      ];
    },
  vignette:
    ({ vignetteCenter = [0.5, 0.5], vignetteColor = [0, 0, 0], vignetteStart = 0.3, vignetteEnd = 0.75 }) =>
    (color, [u, v]) => {
      const share = smoothstep(
        vignetteStart,
        vignetteEnd,
        Math.hypot(u - vignetteCenter[0], v - vignetteCenter[1]),
      );
      return color.map((value, index) => mix(value, vignetteColor[index], share));
    },
};

/** Runs [name, params] steps of `POINTWISE`, clamping after each and rounding once. */
export function applyAll(image, steps) {
  const stages = steps.map(([name, params]) => POINTWISE[name](params));
  return paint(image.width, image.height, (x, y) => {
    const [red, green, blue, alpha] = pixelAt(image, x, y);
    const uv = [(x + 0.5) / image.width, (y + 0.5) / image.height];
    const result = stages.reduce(
      (color, stage) => stage(color, uv).map(clamp),
      [red / 255, green / 255, blue / 255],
    );
    return [...result.map((value) => value * 255), alpha];
  });
}

/** A bilinear read in pixels, where the first pixel's centre is at 0.5. */
export function bilinear(image, x, y) {
  const [left, top] = [Math.floor(x - 0.5), Math.floor(y - 0.5)];
  const row = (down) => {
    const right = pixelAt(image, left + 1, top + down);
    return pixelAt(image, left, top + down).map((level, channel) =>
      mix(level, right[channel], x - 0.5 - left),
    );
  };
  const below = row(1);
  return row(0).map((level, channel) => mix(level, below[channel], y - 0.5 - top));
}

export function stretch(image, width, height) {
  return paint(width, height, (x, y) =>
    bilinear(image, ((x + 0.5) * image.width) / width, ((y + 0.5) * image.height) / height),
  );
}

/** A full-size Gaussian out to 4σ, clamped to the edge, on all four channels. */
export function gaussian({ width, height, data }, sigma) {
  const radius = Math.ceil(4 * sigma);
  const weights = Float64Array.from({ length: 2 * radius + 1 }, (_, index) =>
    Math.exp(-(((index - radius) / sigma) ** 2) / 2),
  );
  const total = weights.reduce((sum, weight) => sum + weight);
  // Blurs each row and writes it as a column, so that doing it twice blurs both ways.
  function blurRows(input, length, rows) {
    const output = new Float32Array(input.length);
    const line = new Float32Array(length + 2 * radius);
    for (let row = 0; row < rows; row++) {
      for (let channel = 0; channel < 4; channel++) {
        for (let at = 0; at < line.length; at++) {
          line[at] = input[(row * length + Math.min(Math.max(at - radius, 0), length - 1)) * 4 + channel];
        }
        for (let at = 0; at < length; at++) {
          let sum = 0;
          for (let tap = 0; tap < weights.length; tap++) sum += weights[tap] * line[at + tap];
          output[(at * rows + row) * 4 + channel] = sum / total;
        }
      }
    }
    return output;
  }
  return {
    width,
    height,
    data: new Uint8ClampedArray(blurRows(blurRows(data, width, height), height, width)),
  };
}
