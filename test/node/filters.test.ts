import { capture } from 'framepipe';
import * as filters from 'framepipe/filters';
import { describe, expect, test } from 'vitest';
import { maxDifference, psnr } from '../support/compare.js';
import { chain } from '../support/graph.js';
import { setUp } from '../support/headless.js';
import { flat, levelsOf, noise, paint, photo, pixelAt, premultiplied, slice } from '../support/images.js';
import { applyAll, gaussian, stretch } from '../support/reference.js';

const { brightness, crop, gaussianBlur, normalBlend, solidColorGenerator, vignette } = filters;
const stored = (node) => capture(node, { premultiplied: true });

describe('point-wise filters match their formulas', () => {
  test.for([
    ['brightness', { brightness: 0.18 }],
    ['contrast', { contrast: 1.7 }],
    ['hue', { hue: 215 }],
    ['saturation', { saturation: 1.6 }],
    ['sepia', { intensity: 0.55 }],
    [
      'vignette',
      { vignetteCenter: [0.35, 0.4], vignetteColor: [0.3, 0.1, 0.4], vignetteStart: 0.15, vignetteEnd: 0.6 },
    ],
  ])('%s', async ([name, custom]) => {
    const { feed, picture } = await setUp();
    const [opaque, translucent] = [
      noise(37, 23),
      noise(37, 23, { alpha: (next) => Math.max(0, 1.2 * next() - 0.2) }),
    ];
    for (const params of [{}, custom]) {
      for (const [source, image] of [
        [await picture(opaque), opaque],
        [feed(translucent), translucent],
      ]) {
        const expected = premultiplied(applyAll(image, [[name, params]]));
        expect(maxDifference(await stored(source.pipe(filters[name](params))), expected)).toBeLessThanOrEqual(
          1,
        );
      }
    }
  });

  test('a vignette whose edges meet is a hard one', async () => {
    const source = await (await setUp()).picture(flat(9, 9, [200, 200, 200]));
    expect(
      levelsOf(await capture(source.pipe(vignette({ vignetteStart: 0.3, vignetteEnd: 0.3 }))), 0),
    ).toEqual([0, 200]);
  });
});

describe('glow, which is colour above alpha', () => {
  const glowing = (feed, color) => feed(flat(2, 2, color), { premultiplied: true });

  test('passes through a straight filter', async () => {
    const { feed } = await setUp();
    // The filter sees (1, 0.5, 0) and gives (0.8, 0.3, 0). The 100 of excess red comes back.
    expect(
      maxDifference(
        await stored(glowing(feed, [200, 50, 0, 100]).pipe(brightness({ brightness: -0.2 }))),
        [180, 30, 0, 100],
      ),
    ).toBe(0);
    expect(
      maxDifference(
        await stored(glowing(feed, [90, 0, 0, 0]).pipe(brightness({ brightness: 0.5 }))),
        [90, 0, 0, 0],
      ),
    ).toBe(0);
  });

  test('raises alpha in a straight capture', async () => {
    expect(
      maxDifference(await capture(glowing((await setUp()).feed, [200, 40, 0, 100])), [255, 51, 0, 200]),
    ).toBe(0);
  });
});

test('crop cuts whole pixels, and nothing outside shows when it is enlarged', async () => {
  const { picture } = await setUp();
  const image = noise(37, 23);
  const cropped = (await picture(image)).pipe(crop({ cropRegion: [0.125, 0.25, 0.5, 0.625] }));
  expect(maxDifference(await capture(cropped), slice(image, [5, 6, 19, 14]))).toBe(0);
  expect(
    maxDifference(await capture(cropped, { size: [57, 56] }), stretch(slice(image, [5, 6, 19, 14]), 57, 56)),
  ).toBeLessThanOrEqual(1);
});

test('normalBlend stretches input 1 over input 0', async () => {
  const { picture } = await setUp();
  const [base, top] = [
    noise(37, 23, { alpha: (next) => next() }),
    noise(20, 31, { seed: 2, alpha: (next) => next() }),
  ];
  const blend = (await picture(base)).pipe(normalBlend());
  (await picture(top)).pipe(blend);
  const [under, over] = [premultiplied(base), stretch(premultiplied(top), 37, 23)];
  const expected = paint(37, 23, (x, y) =>
    pixelAt(over, x, y).map(
      (level, channel, pixel) => level + pixelAt(under, x, y)[channel] * (1 - pixel[3] / 255),
    ),
  );
  expect(maxDifference(await stored(blend), expected)).toBeLessThanOrEqual(1);
});

test('solidColorGenerator takes a straight colour', async () => {
  const generator = solidColorGenerator({
    context: (await setUp()).context,
    color: [0.8, 0.4, 0.2, 0.25],
    outputSize: [5, 3],
  });
  expect(maxDifference(await capture(generator), flat(5, 3, [204, 102, 51, 64]))).toBe(0);
});

describe('gaussianBlur', () => {
  test('is within 45 dB of a true Gaussian at any σ, edges included', async () => {
    const { picture } = await setUp();
    for (const image of [photo(257, 191), noise(131, 97)]) {
      const blur = (await picture(image)).pipe(gaussianBlur());
      for (const sigma of [0.5, 1, 1.39, 2, 2.66, 2.67, 3.99, 4, 5.5, 6.8, 10.2, 13.6, 16, 27.3, 40.9, 64]) {
        expect(
          psnr(await capture(blur.set({ blurRadiusInPixels: sigma })), gaussian(image, sigma)),
          `σ ${sigma}`,
        ).toBeGreaterThan(45);
      }
    }
  });

  test('copies at σ 0, and survives a σ far larger than the image', async () => {
    const { picture } = await setUp();
    const image = noise(7, 5);
    expect(
      maxDifference(
        await capture((await picture(image)).pipe(gaussianBlur({ blurRadiusInPixels: 0 }))),
        image,
      ),
    ).toBe(0);
    const dot = await picture(flat(1, 1, [10, 20, 30]));
    expect(
      maxDifference(await capture(dot.pipe(gaussianBlur({ blurRadiusInPixels: 1e5 }))), [10, 20, 30]),
    ).toBe(0);
  });

  test('takes σ as a share of a side, and as several passes', async () => {
    const image = photo(100, 50);
    const source = await (await setUp()).picture(image);
    for (const params of [
      { blurRadiusAsFractionOfImageWidth: 0.06 },
      { blurRadiusAsFractionOfImageHeight: 0.12 },
      { blurRadiusInPixels: 3, blurPasses: 4 },
    ]) {
      expect(psnr(await capture(source.pipe(gaussianBlur(params))), gaussian(image, 6))).toBeGreaterThan(45);
    }
  });

  test('does not darken a soft edge', async () => {
    const image = paint(40, 8, (x) => (x < 20 ? [255, 255, 255, 255] : [0, 0, 0, 0]));
    const { data } = await stored(
      chain(await (await setUp()).picture(image), gaussianBlur({ blurRadiusInPixels: 4 })),
    );
    expect(data.filter((_, index) => index % 4 === 0)).toEqual(data.filter((_, index) => index % 4 === 3));
  });
});
