import { capture, defineFilter, draw } from 'framepipe';
import { boxBlur, gaussianBlur, motionBlur } from 'framepipe/filters';
import { describe, expect, test } from 'vitest';
import { readNode } from '../../../src/readback/read-node.js';
import { sweepBlur, SWEPT } from '../../support/blur-sweep.js';
import { maxDifference, psnr } from '../../support/compare.js';
import { chain, growth } from '../../support/graph.js';
import { setUp } from '../../support/headless.js';
import { flat, noise, paint, photo, pixelAt, premultiplied } from '../../support/images.js';
import { gaussian } from '../../support/reference.js';
import { stored } from '../../support/stored.js';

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

  test.for(Object.keys(SWEPT))(
    'the blur of %s is within 45 dB of a true Gaussian from σ 1 to 64',
    async (name) => {
      const image = SWEPT[name]();
      await sweepBlur(await (await setUp()).picture(image), image);
    },
  );

  test('texelSpacingMultiplier multiplies σ', async () => {
    const image = photo(61, 43);
    const blur = gaussianBlur({ blurRadiusInPixels: 1.5, texelSpacingMultiplier: 3 });
    const result = await capture((await (await setUp()).picture(image)).pipe(blur));
    expect(psnr(result, gaussian(image, 4.5))).toBeGreaterThan(45);
  });

  test.for([2, 3, 4, 16, 64])(
    'at σ %i only the last pass is more than half the size',
    async (blurRadiusInPixels) => {
      const { context, picture } = await setUp();
      const blur = (await picture(photo(200, 100))).pipe(gaussianBlur({ blurRadiusInPixels }));
      expect(context.explain(blur).passes.filter(({ size }) => size[0] > 102)).toHaveLength(1);
    },
  );

  test('at σ 2 it shrinks, blurs both ways at once, and enlarges', async () => {
    const { context, picture } = await setUp();
    const blur = (await picture(photo(200, 100))).pipe(gaussianBlur({ blurRadiusInPixels: 2 }));
    expect((await growth(context, () => capture(blur))).draws).toBe(3);
  });

  test('case 32: a σ 40 impulse falls off monotonically', async () => {
    const { picture } = await setUp({ precision: 'float16' });
    const amplify = defineFilter({ name: 'amplify', glsl: 'return image.rgb * 9000.0;' });
    const impulse = await picture(paint(321, 321, (x, y) => Array(3).fill(x === 160 && y === 160 ? 255 : 0)));
    // A capture would dither the floats.
    const { values } = await readNode(chain(impulse, amplify(), gaussianBlur({ blurRadiusInPixels: 40 })), {
      float: true,
    });
    const result = { width: 321, height: 321, data: Uint8ClampedArray.from(values, (value) => 255 * value) };
    for (const [right, down] of [
      [1, 0],
      [-1, 0],
      [0, 1],
      [1, -1],
    ]) {
      // The enlarged peak may lie up to half a reduced pixel from the impulse.
      const ray = Array.from(
        { length: 152 },
        (_, at) => pixelAt(result, 160 + (at + 8) * right, 160 + (at + 8) * down)[0],
      );
      expect(ray).toEqual(ray.toSorted((a, b) => b - a));
    }
    const row = Array.from({ length: 321 }, (_, x) => pixelAt(result, x, 160)[0]);
    const moment = (power) => row.reduce((sum, level, x) => sum + level * x ** power, 0);
    expect(Math.sqrt(moment(2) / moment(0) - (moment(1) / moment(0)) ** 2) / 40).toBeCloseTo(1, 1);
  });
});

test.for([
  [{ blurSize: 3, blurAngle: 90 }, ['nearest', 'nearest']],
  [{ blurSize: 2.5, blurAngle: 0 }, ['nearest', 'linear']],
  [{ blurSize: 3, blurAngle: 30 }, ['linear', 'linear']],
])('motionBlur at %j interpolates only the taps that lie between pixels', ([params, filters]) => {
  const image = draw({ name: 'photo', size: [80, 60], glsl: 'return vec3(0.0);' });
  const { reads } = motionBlur.definition.build(params, [image]);
  expect(reads.map(({ sampling }) => sampling.filter)).toEqual(filters);
});

describe('boxBlur', () => {
  function boxMean(image, radius) {
    const pass = (input, right, down) =>
      paint(input.width, input.height, (x, y) => {
        const sum = [0, 0, 0, 0];
        for (let step = -Math.ceil(radius); step <= Math.ceil(radius); step++) {
          const weight = Math.min(1, radius + 1 - Math.abs(step)) / (2 * radius + 1);
          pixelAt(input, x + step * right, y + step * down).forEach(
            (level, at) => (sum[at] += level * weight),
          );
        }
        return sum;
      });
    return pass(pass(image, 0, 1), 1, 0);
  }

  test('is the mean of its square at any radius, edges included, from one shader', async () => {
    const { context, picture } = await setUp();
    for (const image of [photo(61, 37), noise(37, 23, { alpha: (next) => next() })]) {
      const blur = (await picture(image)).pipe(boxBlur());
      await capture(blur, { premultiplied: true });
      const grown = await growth(context, async () => {
        for (const radius of [0, 0.4, 1, 1.5, 2, 3, 3.7, 4, 4.2, 5, 6, 6.5, 7, 12, 13.3, 16, 40, 150]) {
          const result = await capture(blur.set({ blurRadiusInPixels: radius }), { premultiplied: true });
          const expected = boxMean(premultiplied(image), radius);
          expect(maxDifference(result, expected), `radius ${radius}`).toBeLessThanOrEqual(2);
        }
      });
      expect(grown.programsLinked).toBe(0);
    }
  });

  test('adds one pass an axis for each tripling of its width', async () => {
    const { context, picture } = await setUp();
    const blur = (await picture(photo(16, 16))).pipe(boxBlur());
    const draws = [];
    for (const blurRadiusInPixels of [4, 13, 40, 121])
      draws.push((await growth(context, () => capture(blur.set({ blurRadiusInPixels })))).draws);
    expect(draws).toEqual([2, 4, 6, 8]);
  });
});
