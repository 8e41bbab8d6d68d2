// Test pictures. All are { width, height, data }: RGBA bytes with straight alpha, top row first.

export const RED = [255, 0, 0, 255];
export const GREEN = [0, 255, 0, 255];
export const BLUE = [0, 0, 255, 255];
export const WHITE = [255, 255, 255, 255];
export const CLEAR = [0, 0, 0, 0];

/** A seeded stream of numbers from 0 to 1. */
export function random(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) | 0;
    return (Math.imul(state ^ (state >>> 15), 0x2c1b3c6d) >>> 0) / 2 ** 32;
  };
}

/** `colorAt(x, y)` gives three or four levels from 0 to 255. */
export function paint(width, height, colorAt) {
  const data = new Uint8ClampedArray(width * height * 4).fill(255);
  for (let y = 0; y < height; y++)
    for (let x = 0; x < width; x++) data.set(colorAt(x, y), (y * width + x) * 4);
  return { width, height, data };
}

export function flat(width, height, color) {
  return paint(width, height, () => color);
}

export function noise(width, height, { seed = 1, alpha = () => 1 } = {}) {
  const next = random(seed);
  return paint(width, height, () => [next() * 255, next() * 255, next() * 255, alpha(next) * 255]);
}

export function smooth(width, height) {
  return paint(width, height, (x, y) => {
    const [u, v] = [(x + 0.5) / width, (y + 0.5) / height];
    return [
      128 + 90 * Math.sin(5 * u + v),
      128 + 80 * Math.cos(4 * v - 2 * u),
      128 + 85 * Math.sin(3 * (u + v) + 1),
    ];
  });
}

/** Gradients, hard edges at several scales and some grain, as a photograph has. */
export function photo(width, height) {
  const base = smooth(width, height);
  const next = random(7);
  return paint(width, height, (x, y) => {
    const tile = (size) => (((x / size) ^ (y / size)) & 1) - 0.5;
    const detail = 30 * tile(97) + 20 * tile(13) * (x > width / 2) + 12 * (next() - 0.5);
    return pixelAt(base, x, y)
      .slice(0, 3)
      .map((level) => level + detail);
  });
}

/** A white F on a ground whose corners all differ, so that any flip or turn shows. */
export function letterF(cell = 4) {
  const rows = ['r....g', '.####.', '.#....', '.###..', '.#....', '.#....', '.#....', 'b.....'];
  const colors = { '#': [255, 255, 255], '.': [0, 0, 0], r: [255, 0, 0], g: [0, 255, 0], b: [0, 0, 255] };
  return paint(6 * cell, 8 * cell, (x, y) => colors[rows[Math.floor(y / cell)][Math.floor(x / cell)]]);
}

/** Coordinates outside the image are clamped to its edge. */
export function pixelAt({ width, height, data }, x, y) {
  const at = (Math.min(Math.max(y, 0), height - 1) * width + Math.min(Math.max(x, 0), width - 1)) * 4;
  return [data[at], data[at + 1], data[at + 2], data[at + 3]];
}

export function slice(image, [x, y, width, height]) {
  return paint(width, height, (column, row) => pixelAt(image, x + column, y + row));
}

export function turnClockwise(image, degrees = 90) {
  if (!degrees) return image;
  return turnClockwise(
    paint(image.height, image.width, (x, y) => pixelAt(image, y, image.height - 1 - x)),
    degrees - 90,
  );
}

export function mirror(image) {
  return paint(image.width, image.height, (x, y) => pixelAt(image, image.width - 1 - x, y));
}

export function premultiplied(image) {
  return paint(image.width, image.height, (x, y) => {
    const [red, green, blue, alpha] = pixelAt(image, x, y);
    return [(red * alpha) / 255, (green * alpha) / 255, (blue * alpha) / 255, alpha];
  });
}

/** The levels that one channel takes, in order. */
export function levelsOf({ data }, channel) {
  return [...new Set(data.filter((_, index) => index % 4 === channel))].sort((a, b) => a - b);
}

/** An opaque frame with the image's colour in one half and its alpha, as grey, in the other. */
export function packAlpha(image, alphaSide) {
  const { width, height } = image;
  const beside = alphaSide === 'left' || alphaSide === 'right';
  return paint(beside ? 2 * width : width, beside ? height : 2 * height, (x, y) => {
    const [red, green, blue, alpha] = pixelAt(image, x % width, y % height);
    const inFirstHalf = x < width && y < height;
    return inFirstHalf === (alphaSide === 'left' || alphaSide === 'top')
      ? [alpha, alpha, alpha]
      : [red, green, blue];
  });
}

/** The mean and standard deviation of one channel. */
export function statisticsOf({ data }, channel = 0) {
  const levels = Array.from(data.filter((_, at) => at % 4 === channel));
  const mean = levels.reduce((sum, level) => sum + level) / levels.length;
  return {
    mean,
    deviation: Math.sqrt(levels.reduce((sum, level) => sum + (level - mean) ** 2, 0) / levels.length),
  };
}

/** The image with an alpha that runs from clear to solid and back. */
export function translucent(image) {
  return paint(image.width, image.height, (x, y) => [
    ...pixelAt(image, x, y).slice(0, 3),
    160 + 190 * Math.sin((7 * x) / image.width + (3 * y) / image.height),
  ]);
}
