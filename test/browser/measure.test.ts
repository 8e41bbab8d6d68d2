import { capture, defineFilter, measure } from 'framepipe';
import { averageColor, histogram, houghTransformLineDetector, nobleCornerDetection } from 'framepipe/filters';
import { expect, test } from 'vitest';
import { maxDifference } from '../support/compare.js';
import { mirror, paint, photo } from '../support/images.js';
import { setUp, toImageData } from '../support/page.js';

test.for([undefined, 256])('measure is exact under a texture limit of %s', async (maxTextureSize) => {
  const image = photo(301, 203);
  const source = await setUp({ maxTextureSize }).picture(toImageData(image));
  const bins = [0, 1, 2, 3].map(() => new Uint32Array(256));
  image.data.forEach((level, at) => bins[at % 4][level]++);
  const { red, green, blue } = await measure(source.pipe(histogram()));
  expect([red, green, blue]).toEqual(bins.slice(0, 3));
  const meanOf = (counts) => counts.reduce((sum, count, level) => sum + count * level, 0) / 255 / (301 * 203);
  expect(await measure(source.pipe(averageColor()))).toEqual(
    bins.map((counts) => expect.closeTo(meanOf(counts), 5)),
  );
});

test('detectors find the corner and the sides of a square, and let other tasks run meanwhile', async () => {
  const square = paint(200, 200, (x, y) => Array(3).fill(x >= 100 && y >= 50 ? 230 : 20));
  const source = await setUp().picture(toImageData(square));
  let ranMeanwhile = false;
  setTimeout(() => (ranMeanwhile = true));
  const corners = await measure(source.pipe(nobleCornerDetection({ sensitivity: 2 })));
  expect(ranMeanwhile).toBe(true);
  expect(corners).toEqual([[expect.closeTo(0.5, 1), expect.closeTo(0.25, 1)]]);
  expect(await measure(source.pipe(houghTransformLineDetector()))).toEqual([
    [100000, expect.closeTo(0, 1)],
    [expect.closeTo(0, 1), expect.closeTo(-0.5, 1)],
  ]);
});

test('a picture past the texture limit can be read anywhere', async () => {
  const mirrored = defineFilter({
    name: 'mirrored',
    inputs: { image: { reach: Infinity } },
    glsl: 'return image(vec2(1.0 - uv.x, uv.y)).rgb;',
  });
  const image = photo(601, 303);
  const source = await setUp({ maxTextureSize: 256 }).picture(toImageData(image));
  expect(maxDifference(await capture(source.pipe(mirrored())), mirror(image))).toBeLessThanOrEqual(1);
});
