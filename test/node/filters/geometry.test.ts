import { capture } from 'framepipe';
import { crop, flip, pad, resize, rotate, transform } from 'framepipe/filters';
import { expect, test } from 'vitest';
import { maxDifference } from '../../support/compare.js';
import { filtered, setUp } from '../../support/headless.js';
import { levelsOf, noise, paint, photo, pixelAt, slice, turnClockwise } from '../../support/images.js';
import { stretch } from '../../support/reference.js';
import { lanczos, padded, SPATIAL } from '../../support/spatial-reference.js';

test('crop cuts whole pixels, and nothing outside shows when it is enlarged', async () => {
  const { picture } = await setUp();
  const image = noise(37, 23);
  const cropped = (await picture(image)).pipe(crop({ cropRegion: [0.125, 0.25, 0.5, 0.625] }));
  expect(maxDifference(await capture(cropped), slice(image, [5, 6, 19, 14]))).toBe(0);
  expect(
    maxDifference(await capture(cropped, { size: [57, 56] }), stretch(slice(image, [5, 6, 19, 14]), 57, 56)),
  ).toBeLessThanOrEqual(1);
});

test('rotate moves whole pixels at right angles', async () => {
  const image = noise(37, 22);
  for (const bounds of ['grow', 'crop'])
    for (const angle of [0, 90, 180, 270, -90, 450])
      expect(
        maxDifference(
          await filtered(image, rotate({ angle, bounds })),
          turnClockwise(image, (angle + 360) % 360),
        ),
      ).toBe(0);
});

test('rotate crops to the largest middle part with no empty corner', async () => {
  const image = photo(91, 61);
  const [cropped, kept] = [
    await filtered(image, rotate({ angle: 10, bounds: 'crop' })),
    SPATIAL.rotate(image, { angle: 10, bounds: 'keep' }),
  ];
  expect(maxDifference(slice(cropped, [1, 1, 71, 47]), slice(kept, [10, 7, 71, 47]))).toBeLessThanOrEqual(2);
  expect([cropped.width, cropped.height, levelsOf(cropped, 3)]).toEqual([73, 49, [255]]);
});

test('pad and flip show nothing that a crop cut away', async () => {
  const image = noise(20, 10);
  const margins = { left: 3, bottom: 2, color: [0, 0, 1] };
  const result = await filtered(image, crop({ cropRegion: [0.25, 0.2, 0.5, 0.5] }), pad(margins), flip());
  expect(maxDifference(result, SPATIAL.flip(padded(slice(image, [5, 2, 10, 5]), margins), {}))).toBe(0);
});

test('a transform that flattens the image draws nothing', async () => {
  expect(
    maxDifference(
      await filtered(noise(9, 9), transform({ affineTransform: [1, 1, 1, 1, 0, 0] })),
      [0, 0, 0, 0],
    ),
  ).toBe(0);
});

test('resize fits a box in three ways', async () => {
  const image = photo(60, 40);
  for (const [params, expected] of [
    [{ height: 10 }, lanczos(image, 15, 10)],
    [{ width: 21, height: 21 }, lanczos(image, 21, 14)],
    [{ width: 21, height: 21, fit: 'fill' }, lanczos(image, 21, 21)],
    [{ width: 21, height: 21, fit: 'cover' }, lanczos(image, 21, 21, [10, 0, 40, 40])],
  ])
    expect(maxDifference(await filtered(image, resize(params)), expected)).toBeLessThanOrEqual(1);
});

test('resize turns fine stripes grey at any ratio, and copies at 1:1', async () => {
  const stripes = paint(3001, 3, (x) => Array(3).fill(x % 3 ? 0 : 255));
  for (const width of [1333, 701, 97, 11]) {
    const result = await filtered(stripes, resize({ width, height: 1, fit: 'fill' }));
    expect(maxDifference(slice(result, [3, 0, width - 6, 1]), [85, 85, 85])).toBeLessThanOrEqual(3);
  }
  expect(maxDifference(await filtered(stripes, resize({ width: 3001 })), stripes)).toBe(0);
});

test.for([
  [{ width: 60 }, 0, [60, 40]],
  [{ width: 60, height: 25, fit: 'fill' }, 1, [60, 25]],
  [{ width: 31, height: 40, fit: 'fill' }, 1, [31, 40]],
  [{ width: 60, height: 80, fit: 'cover' }, 2, [60, 80, [15, 0, 30, 40]]],
])('resize to %j takes %i passes', async ([params, passes, wanted]) => {
  const { context, feed } = await setUp();
  const image = photo(60, 40);
  const resized = feed(image).pipe(resize(params));
  const stages = context.explain(resized).passes.flatMap(({ stages }) => stages);
  expect(stages.filter((name) => name === 'resize')).toHaveLength(passes);
  expect(maxDifference(await capture(resized), lanczos(image, ...wanted))).toBeLessThanOrEqual(1);
});

test('resize gives a cut-out no rim', async () => {
  const result = await filtered(
    paint(20, 20, (x) => (x < 10 ? [128, 128, 128, 255] : [0, 0, 0, 0])),
    resize({ width: 73 }),
  );
  const expected = paint(73, 73, (x, y) =>
    [128 / 255, 128 / 255, 128 / 255, 1].map((share) => share * pixelAt(result, x, y)[3]),
  );
  expect(maxDifference(result, expected)).toBeLessThanOrEqual(1);
});
