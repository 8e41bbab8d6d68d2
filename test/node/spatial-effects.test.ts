import { capture, defineFilter } from 'framepipe';
import * as filters from 'framepipe/filters';
import { describe, expect, test } from 'vitest';
import { maxDifference, psnr } from '../support/compare.js';
import { chain, expectError } from '../support/graph.js';
import { setUp } from '../support/headless.js';
import {
  flat,
  levelsOf,
  noise,
  paint,
  photo,
  pixelAt,
  premultiplied,
  random,
  slice,
  turnClockwise,
} from '../support/images.js';
import { bilinear, clamp, gaussian } from '../support/reference.js';
import { tileSheet, voronoiSeeds } from '../support/sample-inputs.js';
import { lanczos, padded, SPATIAL } from '../support/spatial-reference.js';
import { shareOff, statisticsOf, stored, translucent } from '../support/spatial.js';

const { bloom, crop, flip, gaussianBlur, grain, jfaVoronoi, mosaic, outline, pad, resize, rotate } = filters;
const { skinSmoothing, smoothToon, toon, transform, voronoiConsumer } = filters;

async function run(image, ...steps) {
  return stored(chain(await (await setUp()).picture(image), ...steps));
}

test('case 32: a σ 40 impulse falls off monotonically', async () => {
  const { picture } = await setUp({ precision: 'float16' });
  const amplify = defineFilter({ name: 'amplify', glsl: 'return image.rgb * 9000.0;' });
  const impulse = await picture(paint(321, 321, (x, y) => Array(3).fill(x === 160 && y === 160 ? 255 : 0)));
  const result = await capture(chain(impulse, amplify(), gaussianBlur({ blurRadiusInPixels: 40 })));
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

describe('geometry', () => {
  test('rotate moves whole pixels at right angles', async () => {
    const image = noise(37, 22);
    for (const bounds of ['grow', 'crop'])
      for (const angle of [0, 90, 180, 270, -90, 450])
        expect(
          maxDifference(
            await run(image, rotate({ angle, bounds })),
            turnClockwise(image, (angle + 360) % 360),
          ),
        ).toBe(0);
  });

  test('rotate crops to the largest middle part with no empty corner', async () => {
    const image = photo(91, 61);
    const [cropped, kept] = [
      await run(image, rotate({ angle: 10, bounds: 'crop' })),
      SPATIAL.rotate(image, { angle: 10, bounds: 'keep' }),
    ];
    expect(maxDifference(slice(cropped, [1, 1, 71, 47]), slice(kept, [10, 7, 71, 47]))).toBeLessThanOrEqual(
      2,
    );
    expect([cropped.width, cropped.height, levelsOf(cropped, 3)]).toEqual([73, 49, [255]]);
  });

  test('pad and flip show nothing that a crop cut away', async () => {
    const image = noise(20, 10);
    const margins = { left: 3, bottom: 2, color: [0, 0, 1] };
    const result = await run(image, crop({ cropRegion: [0.25, 0.2, 0.5, 0.5] }), pad(margins), flip());
    expect(maxDifference(result, SPATIAL.flip(padded(slice(image, [5, 2, 10, 5]), margins), {}))).toBe(0);
  });

  test('a transform that flattens the image draws nothing', async () => {
    expect(
      maxDifference(await run(noise(9, 9), transform({ affineTransform: [1, 1, 1, 1, 0, 0] })), [0, 0, 0, 0]),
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
      expect(maxDifference(await run(image, resize(params)), expected)).toBeLessThanOrEqual(1);
  });

  test('resize turns fine stripes grey at any ratio, and copies at 1:1', async () => {
    const stripes = paint(3001, 3, (x) => Array(3).fill(x % 3 ? 0 : 255));
    for (const width of [1333, 701, 97, 11]) {
      const result = await run(stripes, resize({ width, height: 1, fit: 'fill' }));
      expect(maxDifference(slice(result, [3, 0, width - 6, 1]), [85, 85, 85])).toBeLessThanOrEqual(3);
    }
    expect(maxDifference(await run(stripes, resize({ width: 3001 })), stripes)).toBe(0);
  });

  test('resize gives a cut-out no rim', async () => {
    const result = await run(
      paint(20, 20, (x) => (x < 10 ? [128, 128, 128, 255] : [0, 0, 0, 0])),
      resize({ width: 73 }),
    );
    const expected = paint(73, 73, (x, y) =>
      [128 / 255, 128 / 255, 128 / 255, 1].map((share) => share * pixelAt(result, x, y)[3]),
    );
    expect(maxDifference(result, expected)).toBeLessThanOrEqual(1);
  });
});

describe('stylise', () => {
  test('toon outlines an edge that has no red in it', async () => {
    const result = await run(
      paint(8, 3, (x) => (x < 4 ? [0, 255, 0] : [0, 0, 255])),
      toon(),
    );
    expect(maxDifference(slice(result, [3, 0, 2, 3]), [0, 0, 0])).toBe(0);
  });

  test('smoothToon is toon of a Gaussian blur', async () => {
    for (const image of [photo(61, 43), translucent(photo(37, 53))]) {
      for (const params of [{}, { blurRadiusInPixels: 1, threshold: 0.4, quantizationLevels: 4 }]) {
        const sigma = params.blurRadiusInPixels ?? 2;
        const blurred = await run(image, gaussianBlur({ blurRadiusInPixels: sigma }));
        expect(psnr(blurred, gaussian(premultiplied(image), sigma))).toBeGreaterThan(45);
        expect(shareOff(await run(image, smoothToon(params)), SPATIAL.toon(blurred, params))).toBeLessThan(
          0.01,
        );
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
      expect(maxDifference(await stored((await picture(image)).pipe(filter)), expected)).toBeLessThanOrEqual(
        2,
      );
    }
    const filter = (await picture(sheet)).pipe((await picture(sheet)).pipe(mosaic()));
    await expectError(
      () => filter.set({ displayTileSize: [0, 0.1] }),
      'INVALID_PARAMETER',
      /displayTileSize/,
    );
  });

  test('jfaVoronoi finds the nearest seed, and voronoiConsumer the colour there', async () => {
    const { picture } = await setUp();
    const [image, seeds] = [translucent(photo(301, 45)), voronoiSeeds(301, 45, 0.003)];
    const places = [];
    paint(301, 45, (x, y) => (pixelAt(seeds, x, y)[3] && places.push([x, y]), []));
    const map = (await picture(seeds)).pipe(jfaVoronoi());
    const found = await capture(map);
    const seedAt = (x, y) => [
      pixelAt(found, x, y)[0] + 256 * pixelAt(found, x, y)[2],
      pixelAt(found, x, y)[1],
    ];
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
      maxDifference(await run(one, jfaVoronoi({ sizeInPixels: [32, 32] })), flat(32, 32, [10, 20, 30])),
    ).toBe(0);
    expect(maxDifference(await run(flat(65, 9, [0, 0, 0, 0]), jfaVoronoi()), [0, 0, 0, 0])).toBe(0);
  });
});

describe('effects that grow', () => {
  const disc = (side, radius, color) =>
    paint(side, side, (x, y) => [
      ...color,
      255 * clamp(radius + 0.5 - Math.hypot(x + 0.5 - side / 2, y + 0.5 - side / 2)),
    ]);

  test.for([1, 3, 4.5, 20])(
    'an outline of %s round a disc is a disc, to a fraction of a pixel',
    async (width) => {
      const result = await run(disc(31, 14.3, [255, 0, 0]), outline({ width, color: [0, 1, 0] }));
      const side = 31 + 2 * Math.ceil(width);
      const [inner, outer] = [disc(side, 14.3, [0, 0, 0]), disc(side, 14.3 + width, [0, 0, 0])];
      const expected = paint(side, side, (x, y) => {
        const red = pixelAt(inner, x, y)[3];
        const green = (pixelAt(outer, x, y)[3] * (255 - red)) / 255;
        return [red, green, 0, red + green];
      });
      expect(maxDifference(result, expected)).toBeLessThan(255 / 3);
    },
  );

  test('an outline is crisp along a straight edge, and absent at width 0', async () => {
    const image = flat(5, 5, [255, 0, 0]);
    const expected = padded(flat(5, 1, [255, 0, 0]), { left: 3, right: 3, color: [1, 1, 1] });
    expect(maxDifference(slice(await run(image, outline()), [0, 5, 11, 1]), expected)).toBe(0);
    const soft = disc(15, 5.2, [9, 200, 90]);
    expect(maxDifference(await run(soft, outline({ width: 0 })), premultiplied(soft))).toBe(0);
  });

  test.for(['bloom', 'dropShadow', 'glow'])(
    'case 10: %s is not cut off, and has no colour above alpha',
    async (name) => {
      const result = await run(flat(60, 60, [255, 240, 200]), filters[name]());
      const { width, height, data } = result;
      for (const edge of [
        [0, 0, width, 1],
        [0, height - 1, width, 1],
        [0, 0, 1, height],
        [width - 1, 0, 1, height],
      ])
        expect(maxDifference(slice(result, edge), [0, 0, 0, 0])).toBeLessThanOrEqual(1);
      expect(data.every((level, at) => level <= data[at | 3])).toBe(true);
    },
  );

  test('bloom leaves a dim picture alone', async () => {
    expect(maxDifference(await run(flat(9, 9, [170, 90, 20]), bloom({ grow: false })), [170, 90, 20])).toBe(
      0,
    );
  });
});

describe('grain', () => {
  const grey = flat(200, 150, [128, 128, 128]);

  test('has the deviation asked for at any size, keeps the mean, and spares black and alpha', async () => {
    for (const params of [{}, { amount: 0.1, size: 1 }, { size: 4, chroma: 0.6 }]) {
      const { mean, deviation } = statisticsOf(await run(grey, grain(params)));
      expect(Math.abs(mean - 128)).toBeLessThan(1);
      expect(deviation / 255 / (params.amount ?? 0.04)).toBeCloseTo(1, 1);
    }
    const black = translucent(flat(21, 9, [0, 0, 0]));
    expect(maxDifference(await run(black, grain()), black)).toBe(0);
  });

  test('follows the seed and the time of the frame, and nothing else', async () => {
    async function render(seed, timestamps) {
      const source = (await setUp()).feed();
      const filter = source.pipe(grain({ seed }));
      const frames = [];
      for (const timestamp of timestamps) {
        source.push(grey, { timestamp });
        frames.push(await capture(filter));
      }
      return frames;
    }
    const [first, second] = await render(1, [0, 40_000]);
    expect(maxDifference((await render(1, [40_000]))[0], second)).toBe(0);
    expect(shareOff(first, second)).toBeGreaterThan(0.7);
    expect(shareOff(first, (await render(2, [0]))[0])).toBeGreaterThan(0.7);
  });

  test.for([2, 4, 8])('is as strong in a preview as in an export reduced %s times', async (reduction) => {
    const { context, picture } = await setUp();
    const source = await picture(flat(512, 512, [128, 128, 128]), { previewSize: 512 / reduction });
    let preview;
    const filter = source.pipe(grain({ amount: 0.15 }));
    filter.addTarget({ receive: ({ framebuffer }) => (preview = capture(framebuffer)) });
    context.render();
    const reduced = await capture(filter, { size: [512 / reduction, 512 / reduction] });
    expect(
      Math.abs(statisticsOf(await preview).deviation / statisticsOf(reduced).deviation - 1),
    ).toBeLessThan(0.2);
  });
});

describe('skinSmoothing', () => {
  /** Pores of ±7% all over, a dark brow along the top and a single hair. */
  function face(tone) {
    const next = random(3);
    return paint(81, 81, (x, y) => {
      const shade = (y < 16 || (x === 70 && y > 30) ? 0.4 : 0.93) * (1 + 0.14 * (next() - 0.5));
      return tone.map((level) => level * shade);
    });
  }
  const cheek = (image) => statisticsOf(slice(image, [10, 40, 40, 35]));
  const TONES = [
    [246, 237, 228],
    [247, 234, 208],
    [240, 190, 175],
    [215, 189, 150],
    [160, 126, 86],
    [130, 92, 67],
    [96, 65, 52],
    [58, 49, 42],
    [41, 36, 32],
  ];

  test.for(TONES)('evens the tone %s, %s, %s and keeps its edges', async (tone) => {
    const image = face(tone);
    const result = await run(image, skinSmoothing());
    expect(cheek(result).deviation / cheek(image).deviation).toBeLessThan(0.4);
    expect(Math.abs(cheek(result).mean - cheek(image).mean)).toBeLessThan(1);
    for (const edge of [
      [0, 13, 81, 6],
      [70, 32, 1, 49],
    ])
      expect(maxDifference(slice(result, edge), slice(image, edge))).toBeLessThanOrEqual(1);
  });

  test('leaves other colours alone unless it is told not to, and keeps alpha', async () => {
    for (const tone of [
      [70, 110, 200],
      [60, 160, 70],
      [150, 150, 150],
    ]) {
      const image = face(tone);
      expect(maxDifference(await run(image, skinSmoothing()), image)).toBe(0);
      expect(cheek(await run(image, skinSmoothing({ skinOnly: false }))).deviation).toBeLessThan(
        0.4 * cheek(image).deviation,
      );
    }
    const cutOut = translucent(flat(31, 21, TONES[4]));
    expect(maxDifference(await run(cutOut, skinSmoothing()), premultiplied(cutOut))).toBeLessThanOrEqual(2);
  });
});
