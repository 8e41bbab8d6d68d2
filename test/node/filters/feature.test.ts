import { capture, measure } from 'framepipe';
import * as filters from 'framepipe/filters';
import { describe, expect, test } from 'vitest';
import { onEachInput, SPACED } from '../../support/awkward-inputs.js';
import { maxDifference, shareNear, shareOff } from '../../support/compare.js';
import { canny, colourFast, CORNER_SCORES, corners } from '../../support/feature-reference.js';
import { growth, recorder } from '../../support/graph.js';
import { setUp } from '../../support/headless.js';
import { flat, letterF, noise, paint, pixelAt } from '../../support/images.js';
import { stored } from '../../support/stored.js';

function whitePixels(image) {
  const all = Array.from({ length: image.width * image.height }, (_, at) => [
    at % image.width,
    Math.floor(at / image.width),
  ]);
  return all.filter(([x, y]) => pixelAt(image, x, y)[0] > 127);
}

test('colorPacking keeps every red, at odd sizes too', () =>
  onEachInput(async (source, image) => {
    const expected = paint(19, 12, (x, y) =>
      [0, 1, 2, 3].map((at) => pixelAt(image, 2 * x + (at % 2), 2 * y + (at >> 1))[0]),
    );
    expect(maxDifference(await capture(source.pipe(filters.colorPacking())), expected)).toBe(0);
  }));

describe('colourFAST', () => {
  test('the sampling operation reads its ring from input 1', () =>
    onEachInput(async (source, image) => {
      const other = source.pipe(filters.hue());
      for (const [params, steps] of [[{}], [SPACED, [2, 3]]]) {
        const filter = other.pipe(source.pipe(filters.colourFASTSamplingOperation(params)));
        // The angle wraps from 0 to 255 where the direction is exactly leftwards.
        expect(shareOff(await capture(filter), colourFast(image, await stored(other), steps))).toBeLessThan(
          0.005,
        );
      }
    }));

  test('the detector reads it from a blurred copy', () =>
    onEachInput(async (source, image) => {
      for (const blurRadiusInPixels of [undefined, 0]) {
        const blurred = await stored(
          source.pipe(filters.boxBlur({ blurRadiusInPixels: blurRadiusInPixels ?? 3 })),
        );
        const result = await capture(source.pipe(filters.colourFASTFeatureDetector({ blurRadiusInPixels })));
        expect(shareOff(result, colourFast(image, blurred))).toBeLessThan(0.01);
      }
    }));
});

/** Bright shapes on dark, at an odd size: opaque, and as a cut-out. */
const SHAPES = [() => 255, (level) => (level > 99 ? 230 : 0)].map((alpha) =>
  paint(75, 61, (x, y) => {
    const level = Math.hypot(x - 62, y - 18) < 9 ? 160 : pixelAt(letterF(7), x, y)[1] * 0.8 + 20;
    return [level, level, level, alpha(level)];
  }),
);

test('cannyEdgeDetection matches its five steps', () =>
  onEachInput(async (source, image) => {
    for (const params of [{}, { blurRadiusInPixels: 1, lowerThreshold: 0.3, upperThreshold: 0.6 }]) {
      const [found, expected] = [
        await capture(source.pipe(filters.cannyEdgeDetection(params))),
        canny(image, params),
      ].map(whitePixels);
      // A step between two pixels is as steep on both, so rounding decides which is the edge.
      expect(Math.min(shareNear(found, expected), shareNear(expected, found))).toBeGreaterThan(0.97);
    }
  }, SHAPES));

test('Canny in lanes gives what its steps do one by one, at any width, and no slider compiles', async () => {
  const { picture } = await setUp();
  const thresholds = { blurRadiusInPixels: 0, lowerThreshold: 0.2, upperThreshold: 0.9 };
  for (const width of [1, 2, 12, 13, 14, 15]) {
    const greys = noise(width, 17);
    const source = await picture(paint(width, 17, (x, y) => Array(3).fill(pixelAt(greys, x, y)[0] >> 2)));
    const [inLanes, inSteps] = [{}, { texelWidth: 1 / width }].map((spacing) =>
      source.pipe(filters.cannyEdgeDetection({ ...thresholds, ...spacing })),
    );
    expect(maxDifference(await capture(inLanes), await capture(inSteps)), `width ${width}`).toBe(0);
  }

  for (const sigmas of [
    [2, 5],
    [5, 2],
  ]) {
    const { context, picture } = await setUp();
    const filter = (await picture(noise(16, 16))).pipe(
      filters.cannyEdgeDetection({ blurRadiusInPixels: sigmas[0] }),
    );
    filter.addTarget(recorder());
    context.render();
    filter.set({ blurRadiusInPixels: sigmas[1] });
    expect((await growth(context, () => context.render())).programsLinked).toBe(0);
  }
});

test.for([0, 1, 2])('thin Canny lines are one pixel wide on the hardest edges, at σ %s', async (sigma) => {
  const { picture } = await setUp();
  const filter = filters.cannyEdgeDetection({ thin: true, blurRadiusInPixels: sigma });
  for (const axis of [0, 1]) {
    const band = paint(40, 40, (...at) => Array(3).fill(at[axis] >= 12 && at[axis] < 28 ? 255 : 0));
    const lines = paint(40, 40, (...at) => Array(3).fill([12, 27].includes(at[axis]) ? 255 : 0));
    expect(maxDifference(await capture((await picture(band)).pipe(filter, 0)), lines)).toBe(0);
  }
  const disc = paint(48, 48, (x, y) => Array(3).fill(255 * (15.5 - Math.hypot(x - 24, y - 24))));
  const ring = whitePixels(await capture((await picture(disc)).pipe(filter, 0)));
  expect(Math.max(...ring.map(([x, y]) => Math.abs(Math.hypot(x - 24, y - 24) - 15)))).toBeLessThan(1);
  expect(ring.length).toBeGreaterThanOrEqual(4 * Math.SQRT2 * 15);
});

describe('corner detectors', () => {
  test.for(Object.keys(CORNER_SCORES))('%s matches its formula, and lists the dots that it draws', (name) =>
    onEachInput(async (source, image) => {
      for (const params of [{}, { blurRadiusInPixels: 1, sensitivity: 0.9, threshold: 0.1 }]) {
        const filter = source.pipe(filters[name](params));
        const [found, expected] = [await capture(filter), corners(name, image, params)].map(whitePixels);
        expect(Math.min(shareNear(found, expected), shareNear(expected, found))).toBeGreaterThanOrEqual(0.85);
        expect(await measure(filter)).toEqual(found.map(([x, y]) => [(x + 0.5) / 75, (y + 0.5) / 61]));
      }
    }, SHAPES),
  );

  test('list any number of corners, or none', async () => {
    const { feed } = await setUp();
    const source = feed(paint(243, 243, (x, y) => Array(3).fill(x % 8 === 5 && y % 8 === 5 ? 200 : 0)));
    const filter = source.pipe(filters.shiTomasiFeatureDetection({ blurRadiusInPixels: 1.5 }));
    expect(await measure(filter)).toHaveLength(900);
    source.push(flat(9, 9, [90, 90, 90]));
    expect(await measure(filter)).toEqual([]);
  });
});

describe('lines', () => {
  const centred = (at, side) => (2 * (at + 0.5)) / side - 1;

  test('each edge pixel adds half a level along its two segments', async () => {
    const dots = [
      [3, 20],
      [29, 7],
      [17, 17],
      [30, 31],
    ];
    const edges = paint(33, 33, (x, y) => [dots.some((dot) => dot[0] === x && dot[1] === y) ? 255 : 0, 0, 0]);
    const brighter = (await (await setUp({ precision: 'float16' })).picture(edges))
      .pipe(filters.parallelCoordinateLineTransform())
      .pipe(filters.exposure({ exposure: 6 }));
    // Each pixel of the picture averages two columns of votes, and a vote is now 32 levels.
    const expected = paint(33, 33, (column, row) => {
      const votes = [0, 1].flatMap((half) =>
        dots.filter(([x, y]) => {
          const s = centred(2 * column + half, 66);
          return Math.floor((((1 - Math.abs(s)) * centred(x, 33) + s * centred(y, 33) + 1) * 33) / 2) === row;
        }),
      );
      return Array(3).fill(16 * votes.length);
    });
    // Rasterisers differ at a segment's ends, and where it passes exactly between two pixels.
    expect(shareOff(await capture(brighter), expected)).toBeLessThan(0.02);
    expect(shareOff(flat(33, 33, [0, 0, 0]), expected)).toBeGreaterThan(0.1);
  });

  test.for([
    ['a slope', 201, (x, y) => y > 0.6 * x - 0.2, [0.6, -0.2]],
    ['a steep slope', 201, (x, y) => y > -3 * x + 0.5, [-3, 0.5]],
    ['a level line, once', 201, (x, y) => y > 0.31, [0, 0.31]],
    ['an upright line', 201, (x) => x > -0.41, [100000, -0.41]],
    ['a slope in a picture that is reduced first', 901, (x, y) => y > -0.4 * x + 0.1, [-0.4, 0.1]],
  ])('houghTransformLineDetector finds %s', async ([, width, isBright, [slope, intercept]]) => {
    const height = Math.round(0.75 * width);
    const image = paint(width, height, (x, y) =>
      Array(3).fill(isBright(centred(x, width), centred(y, height)) ? 220 : 30),
    );
    const filter = (await (await setUp()).picture(image)).pipe(filters.houghTransformLineDetector());
    const lines = await measure(filter);
    expect(lines).toHaveLength(1);
    const scale = Math.min(Math.hypot(1, slope) ** 2, 10);
    expect(Math.abs(lines[0][0] - slope)).toBeLessThan(0.015 * scale);
    expect(Math.abs(lines[0][1] - intercept)).toBeLessThan(slope > 9000 ? 0.015 : 0.015 * scale);
    expect(await measure(filter.set({ edgeThreshold: 5 }))).toEqual([]);
  });

  test('the strongest comes first, and a threshold drops the weak', async () => {
    const cutOut = paint(201, 201, (x, y) => [255, 255, 255, x > 110 && y > 40 ? 200 : 0]);
    const filter = (await (await setUp()).picture(cutOut)).pipe(filters.houghTransformLineDetector());
    expect((await measure(filter)).map(([slope]) => Math.abs(Math.round(slope)))).toEqual([100000, 0]);
    expect(await measure(filter.set({ lineDetectionThreshold: 0.25 }))).toHaveLength(1);
  });
});
