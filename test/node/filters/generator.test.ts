import { capture } from 'framepipe';
import * as filters from 'framepipe/filters';
import { expect, test } from 'vitest';
import { HEIGHT, WIDTH } from '../../support/awkward-inputs.js';
import { maxDifference } from '../../support/compare.js';
import { setUp } from '../../support/headless.js';
import { flat, noise, paint, pixelAt, premultiplied } from '../../support/images.js';
import { clamp, mix } from '../../support/reference.js';
import { stored } from '../../support/stored.js';

function perlin(x, y) {
  const hash = (value) => ((34 * value + 1) * value) % 289;
  const ease = (t) => 6 * t ** 5 - 15 * t ** 4 + 10 * t ** 3;
  const corner = (i, j) => {
    const t = (2 * (hash(hash(i) + j) % 41)) / 41 - 1;
    const g = [t - Math.floor(t + 0.5), Math.abs(t) - 0.5];
    return (g[0] * (x - i) + g[1] * (y - j)) * (1.79284291 - 0.85373472 * Math.hypot(...g) ** 2);
  };
  const [i, j] = [Math.floor(x), Math.floor(y)];
  const row = (down) => mix(corner(i, j + down), corner(i + 1, j + down), ease(x - i));
  return mix(row(0), row(1), ease(y - j));
}

test('perlinNoise matches its formula', async () => {
  const source = await (await setUp()).picture(flat(WIDTH, HEIGHT, [0, 0, 0, 0]));
  for (const params of [
    {},
    { scale: 3.5, colorStart: [0.1, 0.2, 0.6, 0.5], colorFinish: [1, 0.8, 0.3, 1] },
    { scale: 400 },
  ]) {
    const { scale = 8, colorStart = [0, 0, 0, 1], colorFinish = [1, 1, 1, 1] } = params;
    const [from, to] = [colorStart, colorFinish].map((color) =>
      color.map((value, at) => 255 * value * (at < 3 ? color[3] : 1)),
    );
    const expected = paint(WIDTH, HEIGHT, (x, y) =>
      from.map((level, at) =>
        mix(level, to[at], (1 + 2.3 * perlin((scale * (x + 0.5)) / WIDTH, (scale * (y + 0.5)) / HEIGHT)) / 2),
      ),
    );
    expect(
      maxDifference(await stored(source.pipe(filters.perlinNoise(params))), expected),
    ).toBeLessThanOrEqual(1);
  }
});

test('histogramGenerator draws a bar for each channel', async () => {
  const bins = noise(256, 3);
  const source = await (await setUp()).picture(bins);
  for (const [params, height, ground] of [
    [{}, 256, [0, 0, 0, 0]],
    [{ backgroundColor: [1, 0.4, 0, 0.2], outputSize: [256, 32] }, 32, [51, 20, 0, 51]],
  ]) {
    const expected = paint(256, height, (x, y) => {
      const bars = pixelAt(bins, x, 1)
        .slice(0, 3)
        .map((level) => 255 * (level / 255 >= 1 - (y + 0.5) / height));
      return bars.includes(255) ? bars : ground;
    });
    expect(maxDifference(await stored(source.pipe(filters.histogramGenerator(params))), expected)).toBe(0);
  }
});

test('crosshairGenerator draws a plus sign on each point', async () => {
  const { context } = await setUp();
  const generator = filters.crosshairGenerator({ context, outputSize: [WIDTH, HEIGHT] });
  expect(maxDifference(await capture(generator), [0, 0, 0, 0])).toBe(0);
  const pixels = [
    [0, 3],
    [11, 12],
    [30, 20],
  ];
  generator.set({ points: pixels.map(([x, y]) => [(x + 0.5) / WIDTH, (y + 0.5) / HEIGHT]) });
  for (const [params, arm, color] of [
    [{}, 2, [0, 255, 0, 255]],
    [{ crosshairWidth: 9, color: [1, 0, 0, 0.4] }, 4, [255, 0, 0, 102]],
  ]) {
    const isOn = (dx, dy) => !(dx && dy) && Math.abs(dx + dy) <= arm;
    const expected = paint(WIDTH, HEIGHT, (x, y) =>
      pixels.some((at) => isOn(x - at[0], y - at[1])) ? color : [0, 0, 0, 0],
    );
    expect(maxDifference(await stored(generator.set(params)), premultiplied(expected))).toBeLessThanOrEqual(
      1,
    );
  }
});

test('lineGenerator draws smooth lines right across the frame', async () => {
  const { context } = await setUp();
  for (const [line, lineWidth] of [[[0.7, -0.2]], [[-40, 9], 3], [[100000, 0.3], 2.5], [[0, 5]]]) {
    const [slope, intercept] = line;
    const expected = paint(WIDTH, HEIGHT, (column, row) => {
      const [x, y] = [(2 * column + 1) / WIDTH - 1, (2 * row + 1) / HEIGHT - 1];
      const away =
        slope > 9000
          ? ((x - intercept) * WIDTH) / 2
          : (((slope * x + intercept - y) * HEIGHT) / 2) * Math.cos(Math.atan((slope * HEIGHT) / WIDTH));
      const cover = 255 * clamp((lineWidth ?? 1) / 2 + 0.5 - Math.abs(away));
      return [0, cover, 0, cover];
    });
    const generator = filters.lineGenerator({
      context,
      lines: [line],
      lineWidth,
      outputSize: [WIDTH, HEIGHT],
    });
    expect(maxDifference(await stored(generator), expected)).toBeLessThanOrEqual(2);
  }
});

test('solidColorGenerator takes a straight colour', async () => {
  const generator = filters.solidColorGenerator({
    context: (await setUp()).context,
    color: [0.8, 0.4, 0.2, 0.25],
    outputSize: [5, 3],
  });
  expect(maxDifference(await capture(generator), flat(5, 3, [204, 102, 51, 64]))).toBe(0);
});
