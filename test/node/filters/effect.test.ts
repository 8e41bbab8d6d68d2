import { capture } from 'framepipe';
import * as filters from 'framepipe/filters';
import { bloom, grain, outline, skinSmoothing } from 'framepipe/filters';
import { describe, expect, test } from 'vitest';
import { maxDifference, shareOff } from '../../support/compare.js';
import { growth } from '../../support/graph.js';
import { filtered, setUp } from '../../support/headless.js';
import {
  flat,
  paint,
  pixelAt,
  premultiplied,
  random,
  slice,
  statisticsOf,
  translucent,
} from '../../support/images.js';
import { clamp } from '../../support/reference.js';
import { padded } from '../../support/spatial-reference.js';

describe('effects that grow', () => {
  const disc = (side, radius, color) =>
    paint(side, side, (x, y) => [
      ...color,
      255 * clamp(radius + 0.5 - Math.hypot(x + 0.5 - side / 2, y + 0.5 - side / 2)),
    ]);

  test.for([1, 3, 4.5, 15, 20, 100])(
    'an outline of %s round a disc is a disc, to a fraction of a pixel',
    async (width) => {
      const result = await filtered(disc(31, 14.3, [255, 0, 0]), outline({ width, color: [0, 1, 0] }));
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
    expect(maxDifference(slice(await filtered(image, outline()), [0, 5, 11, 1]), expected)).toBe(0);
    const soft = disc(15, 5.2, [9, 200, 90]);
    expect(maxDifference(await filtered(soft, outline({ width: 0 })), premultiplied(soft))).toBe(0);
  });

  test.for([2, 6, 17])(
    'an outline of %s is its distance from scattered dots, up to the edges',
    async (width) => {
      const dots = [
        [3, 2],
        [25, 18],
        [47, 3],
        [44, 40],
      ];
      const awayOf = (x, y) => Math.min(...dots.map((dot) => Math.hypot(x - dot[0], y - dot[1])));
      const image = paint(51, 43, (x, y) => [255, 255, 255, awayOf(x, y) ? 0 : 255]);
      const expected = paint(51, 43, (x, y) => Array(4).fill(255 * clamp(width + 1 - awayOf(x, y))));
      expect(maxDifference(await filtered(image, outline({ width, grow: false })), expected)).toBeLessThan(5);
    },
  );

  test.for([1, 40])('an outline of %s is found in four passes of a quarter of the pixels', async (width) => {
    const { context, picture } = await setUp();
    const { passes } = context.explain(
      (await picture(flat(40, 20, [9, 9, 9, 99]))).pipe(outline({ width, grow: false })),
    );
    expect(passes.filter(({ size }) => size[0] * size[1] === 200)).toHaveLength(4);
    expect(passes.filter(({ stages }) => stages.length)).toHaveLength(5);
  });

  test.for(['bloom', 'dropShadow', 'glow'])(
    'case 10: %s is not cut off, and has no colour above alpha',
    async (name) => {
      const alpha = name === 'bloom' ? 254 : 255;
      const result = await filtered(flat(60, 60, [255, 240, 200, alpha]), filters[name]());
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

  test.for(['dropShadow', 'glow'])(
    '%s blurs four pixels a texel, with the same shaders at any σ',
    async (name) => {
      const { context, picture } = await setUp({ precision: 'float16' });
      const source = await picture(translucent(flat(40, 20, [9, 9, 9])));
      const filter = source.pipe(filters[name]({ blurRadiusInPixels: 1, grow: false }));
      const blurs = context.explain(filter).passes.filter(({ stages }) => /across|down/.test(stages.join()));
      expect(blurs.map(({ size }) => size[0] * size[1])).toEqual([200, 200]);
      await capture(filter);
      const grown = await growth(context, () => capture(filter.set({ blurRadiusInPixels: 20 })));
      expect(grown.programsLinked).toBe(0);
    },
  );

  test('bloom puts no frame round a camera’s picture, and makes room round a cut-out', async () => {
    const { feed, picture } = await setUp();
    const camera = feed(new Uint8Array(96).fill(200), { format: 'I420', codedWidth: 8, codedHeight: 8 });
    const cutOut = await picture(translucent(flat(8, 8, [250, 250, 250])));
    expect((await capture(camera.pipe(bloom()))).width).toBe(8);
    expect((await capture(cutOut.pipe(bloom()))).width).toBe(80);
  });

  test('bloom leaves a dim picture alone', async () => {
    expect(
      maxDifference(await filtered(flat(9, 9, [170, 90, 20]), bloom({ grow: false })), [170, 90, 20]),
    ).toBe(0);
  });
});

describe('grain', () => {
  const grey = flat(200, 150, [128, 128, 128]);

  test('has the deviation asked for at any size, keeps the mean, and spares black and alpha', async () => {
    for (const params of [{}, { amount: 0.1, size: 1 }, { size: 4, chroma: 0.6 }]) {
      const { mean, deviation } = statisticsOf(await filtered(grey, grain(params)));
      expect(Math.abs(mean - 128)).toBeLessThan(1);
      expect(deviation / 255 / (params.amount ?? 0.04)).toBeCloseTo(1, 1);
    }
    const black = translucent(flat(21, 9, [0, 0, 0]));
    expect(maxDifference(await filtered(black, grain()), black)).toBe(0);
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
    expect(shareOff(first, second, 2)).toBeGreaterThan(0.7);
    expect(shareOff(first, (await render(2, [0]))[0], 2)).toBeGreaterThan(0.7);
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
    const result = await filtered(image, skinSmoothing());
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
      expect(maxDifference(await filtered(image, skinSmoothing()), image)).toBe(0);
      expect(cheek(await filtered(image, skinSmoothing({ skinOnly: false }))).deviation).toBeLessThan(
        0.4 * cheek(image).deviation,
      );
    }
    const cutOut = translucent(flat(31, 21, TONES[4]));
    expect(maxDifference(await filtered(cutOut, skinSmoothing()), premultiplied(cutOut))).toBeLessThanOrEqual(
      2,
    );
  });
});
