import { capture } from 'framepipe';
import * as filters from 'framepipe/filters';
import { expect, test } from 'vitest';
import { HEIGHT, onEachInput, WIDTH } from '../../support/awkward-inputs.js';
import { maxDifference } from '../../support/compare.js';
import { extreme } from '../../support/feature-reference.js';
import { growth } from '../../support/graph.js';
import { setUp } from '../../support/headless.js';
import { noise, paint, pixelAt, slice } from '../../support/images.js';
import { stored } from '../../support/stored.js';

const STEPS = {
  dilation: [Math.max],
  erosion: [Math.min],
  opening: [Math.min, Math.max],
  closing: [Math.max, Math.min],
};

test.for(Object.keys(STEPS))('%s is exact at any radius, of red and of every channel', (name) =>
  onEachInput(async (source, image) => {
    const spaced = { horizontalTexelSpacing: 3, verticalTexelSpacing: 2 };
    for (const params of [{}, ...[0, 2, 4, 5, 14, 60].map((radius) => ({ radius })), spaced]) {
      const all = STEPS[name].reduce((input, pick) => extreme(input, pick, params), image);
      const grey = paint(WIDTH, HEIGHT, (x, y) => Array(3).fill(pixelAt(all, x, y)[0]));
      expect(maxDifference(await stored(source.pipe(filters[name](params))), grey)).toBe(0);
      if (params === spaced && STEPS[name].length > 1) continue;
      const rgb = filters[`rgb${name[0].toUpperCase()}${name.slice(1)}`];
      expect(maxDifference(await stored(source.pipe(rgb(params))), all)).toBe(0);
    }
  }),
);

test('spaced taps stay on their lattice at a wider radius', () =>
  onEachInput(async (source, image) => {
    const params = { radius: 3, horizontalTexelSpacing: 3, verticalTexelSpacing: 2 };
    const inside = [9, 6, 19, 11];
    expect(slice(await stored(source.pipe(filters.rgbDilation(params))), inside)).toEqual(
      slice(extreme(image, Math.max, params), inside),
    );
  }));

test.for(Object.keys(STEPS))(
  '%s of red draws a quarter of the pixels in every pass but the last',
  async (name) => {
    const { context, picture } = await setUp();
    const { passes } = context.explain((await picture(noise(40, 20))).pipe(filters[name]({ radius: 4 })));
    expect(new Set(passes.slice(0, -1).map(({ size }) => size[0] * size[1]))).toEqual(new Set([200]));
  },
);

test('passes grow with the logarithm of the radius', async () => {
  const { context, picture } = await setUp();
  const filter = (await picture(noise(400, 400))).pipe(filters.rgbDilation());
  const draws = [];
  for (const radius of [1, 4, 13, 40, 121, 364]) {
    context.trim();
    draws.push((await growth(context, () => capture(filter.set({ radius })))).draws);
  }
  expect(draws).toEqual([2, 4, 6, 8, 10, 12]);
});
