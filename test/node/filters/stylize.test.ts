import { capture } from 'framepipe';
import { gaussianBlur, jfaVoronoi, mosaic, smoothToon, toon, voronoiConsumer } from 'framepipe/filters';
import { expect, test } from 'vitest';
import { maxDifference, psnr, shareOff } from '../../support/compare.js';
import { expectError } from '../../support/graph.js';
import { filtered, setUp } from '../../support/headless.js';
import { flat, paint, photo, pixelAt, premultiplied, slice, translucent } from '../../support/images.js';
import { bilinear, gaussian } from '../../support/reference.js';
import { tileSheet, voronoiSeeds } from '../../support/sample-inputs.js';
import { SPATIAL } from '../../support/spatial-reference.js';
import { stored } from '../../support/stored.js';

test('toon outlines an edge that has no red in it', async () => {
  const result = await filtered(
    paint(8, 3, (x) => (x < 4 ? [0, 255, 0] : [0, 0, 255])),
    toon(),
  );
  expect(maxDifference(slice(result, [3, 0, 2, 3]), [0, 0, 0])).toBe(0);
});

test('smoothToon is toon of a Gaussian blur', async () => {
  for (const image of [photo(61, 43), translucent(photo(37, 53))]) {
    for (const params of [{}, { blurRadiusInPixels: 1, threshold: 0.4, quantizationLevels: 4 }]) {
      const sigma = params.blurRadiusInPixels ?? 2;
      const blurred = await filtered(image, gaussianBlur({ blurRadiusInPixels: sigma }));
      expect(psnr(blurred, gaussian(premultiplied(image), sigma))).toBeGreaterThan(45);
      expect(
        shareOff(await filtered(image, smoothToon(params)), SPATIAL.toon(blurred, params), 2),
      ).toBeLessThan(0.01);
    }
  }
});

test('mosaic picks each tile by its cell, and has the size of the image', async () => {
  const { picture } = await setUp();
  const sheet = tileSheet(8);
  for (const [image, colorOn] of [
    [photo(40, 24), true],
    [translucent(photo(40, 24)), false],
    [flat(40, 24, [0, 0, 0]), false],
  ]) {
    const filter = (await picture(sheet)).pipe(mosaic({ displayTileSize: [1 / 5, 1 / 3], colorOn }));
    const expected = paint(40, 24, (x, y) => {
      const color = bilinear(premultiplied(image), x - (x % 8), y - (y % 8));
      const light = (0.299 * color[0] + 0.587 * color[1] + 0.114 * color[2]) / (color[3] || 1);
      const index = Math.min(63, Math.floor((1 - light) * 64));
      const ink = pixelAt(sheet, (index % 8) * 8 + (x % 8), (index >> 3) * 8 + (y % 8));
      return ink.map((level, channel) => (level * color[colorOn ? channel : 3]) / 255);
    });
    expect(maxDifference(await stored((await picture(image)).pipe(filter)), expected)).toBeLessThanOrEqual(2);
  }
  const filter = (await picture(sheet)).pipe((await picture(sheet)).pipe(mosaic()));
  await expectError(() => filter.set({ displayTileSize: [0, 0.1] }), 'INVALID_PARAMETER', /displayTileSize/);
});

test('jfaVoronoi finds the nearest seed, and voronoiConsumer the colour there', async () => {
  const { picture } = await setUp();
  const [image, seeds] = [translucent(photo(301, 45)), voronoiSeeds(301, 45, 0.003)];
  const places = [];
  paint(301, 45, (x, y) => (pixelAt(seeds, x, y)[3] && places.push([x, y]), []));
  const map = (await picture(seeds)).pipe(jfaVoronoi());
  const found = await capture(map);
  const seedAt = (x, y) => [pixelAt(found, x, y)[0] + 256 * pixelAt(found, x, y)[2], pixelAt(found, x, y)[1]];
  const excess = paint(301, 45, (x, y) => {
    const away = ([left, top]) => Math.hypot(left - x, top - y);
    return [255 * (away(seedAt(x, y)) - Math.min(...places.map(away))), 0, 0];
  });
  // Jump flooding is known to miss the odd pixel.
  expect(shareOff(excess, flat(301, 45, [0, 0, 0]), 0)).toBeLessThan(0.001);

  const source = premultiplied(image);
  const expected = paint(301, 45, (x, y) =>
    bilinear(source, ...seedAt(x, y).map((at) => at + (at % 256) / 255)),
  );
  const result = await stored(map.pipe((await picture(image)).pipe(voronoiConsumer())));
  expect(maxDifference(result, expected)).toBeLessThanOrEqual(1);
});

test('jfaVoronoi spreads one seed everywhere, and leaves an image with none empty', async () => {
  const one = paint(65, 9, (x, y) => (x + y ? [0, 0, 0, 0] : [10, 20, 30, 255]));
  expect(
    maxDifference(await filtered(one, jfaVoronoi({ sizeInPixels: [32, 32] })), flat(32, 32, [10, 20, 30])),
  ).toBe(0);
  expect(maxDifference(await filtered(flat(65, 9, [0, 0, 0, 0]), jfaVoronoi()), [0, 0, 0, 0])).toBe(0);
});
