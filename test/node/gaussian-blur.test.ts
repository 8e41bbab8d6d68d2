import { capture } from 'framepipe';
import { gaussianBlur } from 'framepipe/filters';
import { expect, test } from 'vitest';
import { sweepBlur, SWEPT } from '../support/blur-sweep.js';
import { psnr } from '../support/compare.js';
import { setUp } from '../support/headless.js';
import { photo } from '../support/images.js';
import { gaussian } from '../support/reference.js';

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
