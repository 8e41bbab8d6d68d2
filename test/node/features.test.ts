import { capture, measure } from 'framepipe';
import * as filters from 'framepipe/filters';
import { describe, expect, test } from 'vitest';
import { maxDifference } from '../support/compare.js';
import {
  boxMean,
  canny,
  colourFast,
  CORNER_SCORES,
  corners,
  extreme,
  NEIGHBOURHOODS,
  shareOff,
  straight,
} from '../support/feature-reference.js';
import { growth } from '../support/graph.js';
import { setUp } from '../support/headless.js';
import { flat, letterF, noise, paint, photo, pixelAt, premultiplied, slice } from '../support/images.js';
import { clamp, gaussian, luminance, mix } from '../support/reference.js';

const stored = (node) => capture(node, { premultiplied: true });
const [WIDTH, HEIGHT] = [37, 23];
const SPACED = { texelWidth: 2 / WIDTH, texelHeight: 3 / HEIGHT };
const patchy = (next) => clamp(1.6 * next() - 0.2);

/** Runs `check(source, image)` on odd-sized opaque and translucent input. `image` is what the source stores. */
async function onEachInput(
  check,
  images = [photo(WIDTH, HEIGHT), noise(WIDTH, HEIGHT), noise(WIDTH, HEIGHT, { alpha: patchy })],
) {
  const { picture } = await setUp();
  for (const image of images) {
    const source = await picture(image);
    await check(source, await stored(source));
  }
}

function whitePixels(image) {
  const all = Array.from({ length: image.width * image.height }, (_, at) => [
    at % image.width,
    Math.floor(at / image.width),
  ]);
  return all.filter(([x, y]) => pixelAt(image, x, y)[0] > 127);
}

/** The share of `points` that lie within a pixel of one of `others`. */
function shareNear(points, others) {
  const near = ([x, y]) => others.some((other) => Math.abs(other[0] - x) <= 1 && Math.abs(other[1] - y) <= 1);
  return points.filter(near).length / points.length;
}

describe('3×3 filters match their formulas', () => {
  const CUSTOM = {
    convolution3x3: {
      convolutionKernel: [
        [-0.5, 0.25, 0],
        [0.1, 1, 0.4],
        [0.3, -0.45, 0.2],
      ],
    },
    emboss: { intensity: 0.4 },
    sharpen: { sharpness: 0.8 },
    sobelEdgeDetection: { edgeStrength: 0.5 },
    prewittEdgeDetection: { edgeStrength: 0.6 },
    sketch: { edgeStrength: 2 },
    thresholdSketch: { threshold: 0.5, edgeStrength: 0.8 },
    thresholdEdgeDetection: { threshold: 0.15, edgeStrength: 1.5 },
    xyDerivative: { edgeStrength: 0.5 },
    directionalNonMaximumSuppression: { lowerThreshold: 0.3, upperThreshold: 0.9 },
    thresholdedNonMaximumSuppression: { threshold: 0.45 },
  };

  test.for(Object.keys(NEIGHBOURHOODS))('%s', (name) =>
    onEachInput(async (source, image) => {
      for (const params of [{}, { ...CUSTOM[name], ...(name !== 'sharpen' && SPACED) }]) {
        expect(
          maxDifference(
            await stored(source.pipe(filters[name](params))),
            NEIGHBOURHOODS[name](image, params),
          ),
        ).toBeLessThanOrEqual(1);
      }
    }),
  );

  test('neighbours may lie between pixels', () =>
    onEachInput(async (source, image) => {
      const params = { texelWidth: 1.5 / WIDTH, texelHeight: 0.5 / HEIGHT, edgeStrength: 0.25 };
      expect(
        maxDifference(
          await stored(source.pipe(filters.sobelEdgeDetection(params))),
          NEIGHBOURHOODS.sobelEdgeDetection(image, params),
        ),
      ).toBeLessThanOrEqual(1);
    }));

  test.for([
    ['sharpen', { sharpness: 2 }],
    ['emboss', {}],
    ['unsharpMask', { intensity: 2, blurRadiusInPixels: 1 }],
  ])('case 10: %s gives a cut-out no rim', async ([name, params]) => {
    const image = paint(9, 9, (x) => (x < 4 ? [100, 150, 50, 255] : [0, 0, 0, 0]));
    const source = await (await setUp()).picture(image);
    expect(maxDifference(await capture(source.pipe(filters[name](params))), image)).toBeLessThanOrEqual(1);
  });
});

test('unsharpMask mixes with a Gaussian', () =>
  onEachInput(async (source, image) => {
    expect(maxDifference(await stored(source.pipe(filters.unsharpMask())), image)).toBe(0);
    const blurred = gaussian(image, 1.2);
    const expected = paint(WIDTH, HEIGHT, (x, y) => {
      const [pixel, soft] = [pixelAt(image, x, y), straight(pixelAt(blurred, x, y))];
      return [
        ...straight(pixel).map((value, channel) => pixel[3] * clamp(mix(soft[channel], value, 1.5))),
        pixel[3],
      ];
    });
    const filter = source.pipe(filters.unsharpMask({ blurRadiusInPixels: 1.2, intensity: 1.5 }));
    expect(maxDifference(await stored(filter), expected)).toBeLessThanOrEqual(2);
  }));

test('adaptiveThreshold compares with the mean around', () =>
  onEachInput(async (source, image) => {
    for (const params of [{}, { blurRadiusInPixels: 10 }]) {
      const result = await stored(source.pipe(filters.adaptiveThreshold(params)));
      const expected = paint(WIDTH, HEIGHT, (x, y) => {
        const pixel = pixelAt(image, x, y);
        const margin =
          luminance(straight(pixel)) -
          luminance(straight(boxMean(image, params.blurRadiusInPixels ?? 4, x, y))) +
          0.05;
        // The blur is rounded to 8 bits, so a pixel within two levels of the threshold may fall either way.
        return Math.abs(margin) < 2 / 255
          ? pixelAt(result, x, y)
          : [...Array(3).fill(margin > 0 ? pixel[3] : 0), pixel[3]];
      });
      expect(maxDifference(result, expected)).toBe(0);
    }
  }));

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

describe('morphology', () => {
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
});

describe('generators', () => {
  function perlin(x, y) {
    const hash = (value) => ((34 * value + 1) * value) % 289;
    const ease = (t) => 6 * t ** 5 - 15 * t ** 4 + 10 * t ** 3;
    const corner = (i, j) => {
      const t = (2 * (hash(hash(i) + j) % 41)) / 41 - 1;
      const g = [t - Math.floor(t + 0.5), Math.abs(t) - 0.5];
      return (g[0] * (x - i) + g[1] * (y - j)) * (1.79284291 - 0.85373472 * Math.hypot(...g) ** 2);
    };
    const [i, j] = [Math.floor(x), Math.floor(y)];
    const row = (down) => mix(corner(i, j + down), corner(i + 1, j + down), ease(x - i));
    return mix(row(0), row(1), ease(y - j));
  }

  test('perlinNoise matches its formula', async () => {
    const source = await (await setUp()).picture(flat(WIDTH, HEIGHT, [0, 0, 0, 0]));
    for (const params of [
      {},
      { scale: 3.5, colorStart: [0.1, 0.2, 0.6, 0.5], colorFinish: [1, 0.8, 0.3, 1] },
      { scale: 400 },
    ]) {
      const { scale = 8, colorStart = [0, 0, 0, 1], colorFinish = [1, 1, 1, 1] } = params;
      const [from, to] = [colorStart, colorFinish].map((color) =>
        color.map((value, at) => 255 * value * (at < 3 ? color[3] : 1)),
      );
      const expected = paint(WIDTH, HEIGHT, (x, y) =>
        from.map((level, at) =>
          mix(
            level,
            to[at],
            (1 + 2.3 * perlin((scale * (x + 0.5)) / WIDTH, (scale * (y + 0.5)) / HEIGHT)) / 2,
          ),
        ),
      );
      expect(
        maxDifference(await stored(source.pipe(filters.perlinNoise(params))), expected),
      ).toBeLessThanOrEqual(1);
    }
  });

  test('histogramGenerator draws a bar for each channel', async () => {
    const bins = noise(256, 3);
    const source = await (await setUp()).picture(bins);
    for (const [params, height, ground] of [
      [{}, 256, [0, 0, 0, 0]],
      [{ backgroundColor: [1, 0.4, 0, 0.2], outputSize: [256, 32] }, 32, [51, 20, 0, 51]],
    ]) {
      const expected = paint(256, height, (x, y) => {
        const bars = pixelAt(bins, x, 1)
          .slice(0, 3)
          .map((level) => 255 * (level / 255 >= 1 - (y + 0.5) / height));
        return bars.includes(255) ? bars : ground;
      });
      expect(maxDifference(await stored(source.pipe(filters.histogramGenerator(params))), expected)).toBe(0);
    }
  });

  test('crosshairGenerator draws a plus sign on each point', async () => {
    const { context } = await setUp();
    const generator = filters.crosshairGenerator({ context, outputSize: [WIDTH, HEIGHT] });
    expect(maxDifference(await capture(generator), [0, 0, 0, 0])).toBe(0);
    const pixels = [
      [0, 3],
      [11, 12],
      [30, 20],
    ];
    generator.set({ points: pixels.map(([x, y]) => [(x + 0.5) / WIDTH, (y + 0.5) / HEIGHT]) });
    for (const [params, arm, color] of [
      [{}, 2, [0, 255, 0, 255]],
      [{ crosshairWidth: 9, color: [1, 0, 0, 0.4] }, 4, [255, 0, 0, 102]],
    ]) {
      const isOn = (dx, dy) => !(dx && dy) && Math.abs(dx + dy) <= arm;
      const expected = paint(WIDTH, HEIGHT, (x, y) =>
        pixels.some((at) => isOn(x - at[0], y - at[1])) ? color : [0, 0, 0, 0],
      );
      expect(maxDifference(await stored(generator.set(params)), premultiplied(expected))).toBeLessThanOrEqual(
        1,
      );
    }
  });

  test('lineGenerator draws smooth lines right across the frame', async () => {
    const { context } = await setUp();
    for (const [line, lineWidth] of [[[0.7, -0.2]], [[-40, 9], 3], [[100000, 0.3], 2.5], [[0, 5]]]) {
      const [slope, intercept] = line;
      const expected = paint(WIDTH, HEIGHT, (column, row) => {
        const [x, y] = [(2 * column + 1) / WIDTH - 1, (2 * row + 1) / HEIGHT - 1];
        const away =
          slope > 9000
            ? ((x - intercept) * WIDTH) / 2
            : (((slope * x + intercept - y) * HEIGHT) / 2) * Math.cos(Math.atan((slope * HEIGHT) / WIDTH));
        const cover = 255 * clamp((lineWidth ?? 1) / 2 + 0.5 - Math.abs(away));
        return [0, cover, 0, cover];
      });
      const generator = filters.lineGenerator({
        context,
        lines: [line],
        lineWidth,
        outputSize: [WIDTH, HEIGHT],
      });
      expect(maxDifference(await stored(generator), expected)).toBeLessThanOrEqual(2);
    }
  });
});

describe('temporal filters', () => {
  const frames = [1, 2, 3, 4, 5, 6].map((seed) => premultiplied(noise(7, 5, { seed, alpha: patchy })));

  test.for([undefined, 3])('buffer delays by %s frames, and holds no more', async (bufferSize) => {
    const { context, feed } = await setUp();
    const source = feed();
    const filter = source.pipe(filters.buffer({ bufferSize }));
    const held = [];
    for (const [index, frame] of frames.entries()) {
      source.push(frame, { premultiplied: true });
      expect(maxDifference(await stored(filter), frames[index - (bufferSize ?? 1)] ?? frame)).toBe(0);
      held.push(context.stats.references);
    }
    expect(held[5]).toBe(held[4]);
    expect(maxDifference(await stored(filter.set({ bufferSize: 1 })), frames[4])).toBe(0);
  });

  test.for([undefined, 0.8])(
    'highPass is the distance from lowPass at strength %s',
    async (filterStrength) => {
      const source = (await setUp()).feed();
      const [low, high] = [filters.lowPass, filters.highPass].map((factory) =>
        source.pipe(factory({ filterStrength })),
      );
      let past = [...frames[0].data];
      for (const frame of frames) {
        source.push(frame, { premultiplied: true });
        past = past.map((level, at) => mix(frame.data[at], level, filterStrength ?? 0.5));
        const settled = { ...frame, data: past };
        const expected = paint(7, 5, (x, y) => {
          const [now, before] = [pixelAt(frame, x, y), straight(pixelAt(settled, x, y))];
          return [
            ...straight(now).map((value, channel) => now[3] * Math.abs(value - before[channel])),
            now[3],
          ];
        });
        expect(maxDifference(await stored(low), settled)).toBeLessThanOrEqual(1);
        expect(maxDifference(await stored(high), expected)).toBeLessThanOrEqual(1);
      }
    },
  );

  test('motionDetector marks what moves, and gives its middle and its share', async () => {
    const inPatch = (x, y) => x >= 30 && y >= 4 && y < 9;
    const source = (await setUp()).feed(flat(WIDTH, HEIGHT, [0, 0, 0, 0]));
    const filter = source.pipe(filters.motionDetector());
    expect(await measure(filter)).toEqual({ centroid: undefined, intensity: 0 });
    source.push(paint(WIDTH, HEIGHT, (x, y) => (inPatch(x, y) ? [255, 0, 0, 128] : [30, 30, 30])));
    expect(await measure(filter)).toEqual({
      centroid: [expect.closeTo(33.5 / WIDTH, 5), expect.closeTo(6.5 / HEIGHT, 5)],
      intensity: 35 / (WIDTH * HEIGHT),
    });
    const marks = paint(WIDTH, HEIGHT, (x, y) =>
      inPatch(x, y) ? [(255 * (x + 0.5)) / WIDTH, (255 * (y + 0.5)) / HEIGHT, 255] : [0, 0, 0, 0],
    );
    expect(maxDifference(await capture(filter), marks)).toBeLessThanOrEqual(1);
    expect((await measure(filter.set({ lowPassFilterStrength: 0.3 }))).intensity).toBe(0);
  });
});
