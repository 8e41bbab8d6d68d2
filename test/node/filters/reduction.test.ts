import { capture, measure } from 'framepipe';
import {
  averageColor,
  averageLuminanceThreshold,
  brightness,
  histogram,
  histogramEqualization,
  luminosity,
} from 'framepipe/filters';
import { describe, expect, test } from 'vitest';
import { maxDifference } from '../../support/compare.js';
import { straight } from '../../support/feature-reference.js';
import { expectError } from '../../support/graph.js';
import { setUp } from '../../support/headless.js';
import { flat, noise, paint, photo, pixelAt } from '../../support/images.js';
import { clamp, luminance, mix } from '../../support/reference.js';
import { stored } from '../../support/stored.js';

const CHANNELS = ['red', 'green', 'blue', 'luminance'];

// A third of 255 divides it, so every straight colour is a whole level.
const cutOut = noise(67, 35, { alpha: (next) => [0, 1 / 3, 1][Math.floor(3 * next())] });
const IMAGES = [photo(131, 77), noise(1, 1), noise(3, 70), cutOut];

async function onEachImage(check) {
  const { picture } = await setUp();
  for (const image of IMAGES) {
    const source = await picture(image);
    await check(source, await stored(source));
  }
}

function meanOf({ data }) {
  const sum = [0, 0, 0, 0];
  data.forEach((level, at) => (sum[at % 4] += level));
  return [...straight(sum), (4 * sum[3]) / 255 / data.length];
}

function count(image, channel) {
  const bins = new Uint32Array(256);
  for (let at = 0; at < image.data.length; at += 4) {
    const levels = straight(image.data.subarray(at, at + 4)).map((value) => Math.round(255 * value));
    if (image.data[at + 3]) bins[levels[channel] ?? Math.floor(luminance(levels) + 1e-9)]++;
  }
  return bins;
}

describe('means', () => {
  test('averageColor and luminosity count every pixel, by its alpha', () =>
    onEachImage(async (source, image) => {
      const [color, light, mean] = [source.pipe(averageColor()), source.pipe(luminosity()), meanOf(image)];
      expect(await measure(color)).toEqual(mean.map((value) => expect.closeTo(value, 5)));
      expect(await measure(light)).toBeCloseTo(luminance(mean), 5);
      const fill = (values) =>
        flat(
          image.width,
          image.height,
          values.map((value) => 255 * value),
        );
      expect(
        maxDifference(await stored(color), fill(mean.map((value, at) => value * (at < 3 ? mean[3] : 1)))),
      ).toBeLessThanOrEqual(1);
      expect(maxDifference(await stored(light), fill(Array(3).fill(luminance(mean))))).toBeLessThanOrEqual(1);
    }));

  test('an empty image has a mean of nothing', async () => {
    const source = await (await setUp()).picture(flat(5, 5, [0, 0, 0, 0]));
    expect(await measure(source.pipe(averageColor()))).toEqual([0, 0, 0, 0]);
    expect(await measure(source.pipe(luminosity()))).toBe(0);
  });

  test('averageLuminanceThreshold cuts at a multiple of the mean', () =>
    onEachImage(async (source, image) => {
      for (const thresholdMultiplier of [undefined, 0.7]) {
        // A pixel within 1e-5 of the threshold counts as on it, as the only pixel of an image is.
        const threshold = luminance(meanOf(image)) * (thresholdMultiplier ?? 1) - 1e-5;
        const expected = paint(image.width, image.height, (x, y) => {
          const pixel = pixelAt(image, x, y);
          return [...Array(3).fill(luminance(straight(pixel)) >= threshold ? pixel[3] : 0), pixel[3]];
        });
        expect(
          maxDifference(
            await stored(source.pipe(averageLuminanceThreshold({ thresholdMultiplier }))),
            expected,
          ),
        ).toBe(0);
      }
    }));

  test('its mean is that of the same frame', async () => {
    const source = (await setUp()).feed();
    const filter = source.pipe(averageLuminanceThreshold());
    for (const level of [10, 200, 60]) {
      source.push(paint(2, 1, (x) => Array(3).fill(level + 20 * x)));
      expect([...(await capture(filter)).data]).toEqual([0, 0, 0, 255, 255, 255, 255, 255]);
    }
  });
});

describe('histogram', () => {
  test('counts the channels asked for, of the pixels that show', () =>
    onEachImage(async (source, image) => {
      for (const histogramType of ['rgb', ...CHANNELS]) {
        const asked = (name) => name === histogramType || (histogramType === 'rgb' && name !== 'luminance');
        expect(await measure(source.pipe(histogram({ histogramType })))).toEqual(
          Object.fromEntries(
            CHANNELS.map((name, channel) => [
              name,
              asked(name) ? count(image, channel) : new Uint32Array(256),
            ]),
          ),
        );
      }
    }));

  test('is exact by default on a large image, with every counter full', async () => {
    const image = paint(2101, 203, (x, y) => [x % 256, 77, (x * y) % 7, x < 2090 ? 255 : 0]);
    const { red, green, blue } = await measure((await (await setUp()).picture(image)).pipe(histogram()));
    expect([red, green, blue]).toEqual([0, 1, 2].map((channel) => count(image, channel)));
  });

  test('counts luminance, and draws the counts in its middle row', async () => {
    const image = paint(30, 10, (x) => [8 * x, 200, 9]);
    const filter = (await (await setUp()).picture(image)).pipe(histogram({ histogramType: 'luminance' }));
    const bins = count(image, 3);
    expect((await measure(filter)).luminance).toEqual(bins);
    expect(
      maxDifference(
        await capture(filter),
        paint(256, 3, (x, y) => Array(3).fill(y === 1 ? bins[x] : 0)),
      ),
    ).toBe(0);
  });

  test('skips pixels of a large image evenly when asked, even on stripes', async () => {
    const image = paint(1024, 1024, (x, y) => [x % 16 ? 0 : 255, y % 16 ? 0 : 255, 0]);
    const { red, green } = await measure(
      (await (await setUp()).picture(image)).pipe(histogram({ downsamplingFactor: 16 })),
    );
    for (const bins of [red, green]) {
      expect(bins[0] + bins[255]).toBe(65536);
      expect(bins[255] / 65536).toBeCloseTo(1 / 16, 2);
    }
  });

  test('measure refuses a filter that gives no numbers', async () => {
    await expectError(() => measure(brightness()), 'INVALID_ARGUMENT', /brightness gives no numbers/);
  });
});

test.for([undefined, ...CHANNELS])('histogramEqualization of %s follows the running sum', (histogramType) =>
  onEachImage(async (source, image) => {
    const curves = CHANNELS.map((_, channel) => {
      let total = 0;
      const sums = count(image, channel).map((bin) => (total += bin));
      const entry = (at) =>
        Math.floor((255 * (sums[Math.min(Math.max(at, 0), 255)] - sums[0])) / total) / 255;
      return (value) => {
        const at = Math.floor(256 * value - 0.5);
        return mix(entry(at), entry(at + 1), 256 * value - 0.5 - at);
      };
    });
    const expected = paint(image.width, image.height, (x, y) => {
      const pixel = pixelAt(image, x, y);
      const light = luminance(straight(pixel));
      const equalized = straight(pixel).map((value, channel) => {
        if (histogramType === 'luminance') return value + curves[3](light) - light;
        return !histogramType || histogramType === CHANNELS[channel] ? curves[channel](value) : value;
      });
      return [...equalized.map((value) => clamp(value) * pixel[3]), pixel[3]];
    });
    expect(
      maxDifference(await stored(source.pipe(histogramEqualization({ histogramType }))), expected),
    ).toBeLessThanOrEqual(1);
  }),
);
