import { capture } from 'framepipe';
import { boxBlur } from 'framepipe/filters';
import { expect, test } from 'vitest';
import { maxDifference } from '../support/compare.js';
import { growth } from '../support/graph.js';
import { setUp } from '../support/headless.js';
import { noise, paint, photo, pixelAt, premultiplied } from '../support/images.js';

function boxMean(image, radius) {
  const pass = (input, right, down) =>
    paint(input.width, input.height, (x, y) => {
      const sum = [0, 0, 0, 0];
      for (let step = -Math.ceil(radius); step <= Math.ceil(radius); step++) {
        const weight = Math.min(1, radius + 1 - Math.abs(step)) / (2 * radius + 1);
        pixelAt(input, x + step * right, y + step * down).forEach((level, at) => (sum[at] += level * weight));
      }
      return sum;
    });
  return pass(pass(image, 0, 1), 1, 0);
}

test('boxBlur is the mean of its square at any radius, edges included, from one shader', async () => {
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

test('boxBlur adds one pass an axis for each tripling of its width', async () => {
  const { context, picture } = await setUp();
  const blur = (await picture(photo(16, 16))).pipe(boxBlur());
  const draws = [];
  for (const blurRadiusInPixels of [4, 13, 40, 121])
    draws.push((await growth(context, () => capture(blur.set({ blurRadiusInPixels })))).draws);
  expect(draws).toEqual([2, 4, 6, 8]);
});
