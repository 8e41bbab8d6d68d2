import { capture, Scene } from 'framepipe';
import * as filters from 'framepipe/filters';
import { describe, expect, test } from 'vitest';
import { chromaKeep, lum, overlay, straightAt } from '../../support/color-reference.js';
import { maxDifference } from '../../support/compare.js';
import { growth } from '../../support/graph.js';
import { setUp } from '../../support/headless.js';
import { flat, noise, paint, pixelAt, premultiplied, smooth } from '../../support/images.js';
import { clamp, mix, stretch } from '../../support/reference.js';
import { stored } from '../../support/stored.js';

// The W3C's Compositing and Blending, step by step.
function setLum(color, level) {
  let moved = color.map((x) => x + level - lum(color));
  const [low, high] = [Math.min(...moved), Math.max(...moved)];
  if (low < -1e-9) moved = moved.map((x) => level + ((x - level) * level) / (level - low));
  if (high > 1 + 1e-9) moved = moved.map((x) => level + ((x - level) * (1 - level)) / (high - level));
  return moved;
}

const sat = (color) => Math.max(...color) - Math.min(...color);

function setSat(color, level) {
  const [low, middle, high] = [0, 1, 2].sort((a, b) => color[a] - color[b]);
  const result = [0, 0, 0];
  if (color[high] > color[low]) {
    result[middle] = ((color[middle] - color[low]) * level) / (color[high] - color[low]);
    result[high] = level;
  }
  return result;
}

const each = (formula) => (base, top) => base.map((a, at) => formula(a, top[at]));

const MODES = {
  normal: each((_, b) => b),
  sourceOver: each((_, b) => b),
  add: each((a, b) => clamp(a + b)),
  subtract: each((a, b) => clamp(a - b)),
  multiply: each((a, b) => a * b),
  divide: each((a, b) => a && clamp(a / b)),
  screen: each((a, b) => a + b - a * b),
  overlay: each(overlay),
  hardLight: each((a, b) => overlay(b, a)),
  softLight: each((a, b) =>
    b <= 0.5
      ? a - (1 - 2 * b) * a * (1 - a)
      : a + (2 * b - 1) * ((a <= 0.25 ? ((16 * a - 12) * a + 4) * a : Math.sqrt(a)) - a),
  ),
  darken: each(Math.min),
  lighten: each(Math.max),
  colorBurn: each((a, b) => (a === 1 ? 1 : 1 - clamp((1 - a) / b))),
  colorDodge: each((a, b) => a && clamp(a / (1 - b))),
  linearBurn: each((a, b) => clamp(a + b - 1)),
  difference: each((a, b) => Math.abs(a - b)),
  exclusion: each((a, b) => a + b - 2 * a * b),
  color: (a, b) => setLum(b, lum(a)),
  luminosity: (a, b) => setLum(a, lum(b)),
  hue: (a, b) => setLum(setSat(b, sat(a)), lum(a)),
  saturation: (a, b) => setLum(setSat(a, sat(b)), lum(a)),
};

/** Noise, beside every pairing of the cube's corners and mid-grey. */
function layer(seed, alpha) {
  const rest = noise(31, 13, { seed, alpha });
  return premultiplied(
    paint(31, 13, (x, y) => {
      const [pixel, index] = [pixelAt(rest, x, y), seed % 2 ? x : y];
      if (x > 8 || y > 8) return pixel;
      return [...[1, 2, 4].map((bit) => (index === 8 ? 128 : index & bit && 255)), pixel[3]];
    }),
  );
}

const patchy = (next) => 1.3 * next() - 0.15;
const PAIRS = [
  [layer(1), layer(2)],
  [layer(3), layer(4, patchy)],
  [layer(5, patchy), layer(6, patchy)],
];

async function blendOf({ feed, picture }, filter, images) {
  for (const image of images) {
    const isOpaque = image.data.every((level, at) => at % 4 < 3 || level === 255);
    (isOpaque ? await picture(image) : feed(image, { premultiplied: true })).pipe(filter);
  }
  return filter;
}

/** `formula` takes two straight RGBA pixels and gives a premultiplied one. */
async function expectFormula(tools, makeFilter, formula) {
  for (const [base, top] of PAIRS) {
    const expected = paint(31, 13, (x, y) =>
      formula(straightAt(base, x, y), straightAt(top, x, y)).map((value) => 255 * value),
    );
    expect(
      maxDifference(await stored(await blendOf(tools, makeFilter(), [base, top])), expected),
    ).toBeLessThanOrEqual(1);
  }
}

describe.for(Object.keys(MODES))('%sBlend', (mode) => {
  const factory = filters[`${mode}Blend`];

  test("matches the W3C's formula, clamped or not", async () => {
    for (const precision of ['unorm8', 'float16']) {
      await expectFormula(await setUp({ precision }), factory, (base, top) => {
        const blended = MODES[mode](base.slice(0, 3), top.slice(0, 3));
        const source = [...blended.map((value, at) => mix(top[at], value, base[3])), 1];
        return source.map((value, at) => mix((at < 3 ? base[at] : 1) * base[3], value, top[3]));
      });
    }
  });

  test('case 11: a transparent layer on either side changes nothing, even of a glow', async () => {
    const tools = await setUp();
    const [glowing, clear] = [noise(9, 7, { alpha: patchy }), flat(9, 7, [0, 0, 0, 0])];
    for (const images of [
      [glowing, clear],
      [clear, glowing],
    ])
      expect(maxDifference(await stored(await blendOf(tools, factory(), images)), glowing)).toBe(0);
  });
});

test('a glow with no alpha adds its light in the modes that lighten', async () => {
  const tools = await setUp();
  for (const mode of ['normal', 'add', 'lighten', 'softLight', 'colorDodge']) {
    const blend = await blendOf(tools, filters[`${mode}Blend`](), [
      flat(1, 1, [50, 60, 70]),
      flat(1, 1, [100, 0, 0, 0]),
    ]);
    expect([...(await stored(blend)).data], mode).toEqual([150, 60, 70, 255]);
  }
});

test("a scene's blend modes match the W3C's formulas too", async () => {
  const { context, picture } = await setUp();
  const [base, top] = PAIRS[0];
  const scene = new Scene({ context, width: 31, height: 13 });
  scene.add(await picture(base));
  const layer = scene.add(await picture(top));
  for (const [mode, formula] of Object.entries(MODES)) {
    if (['sourceOver', 'divide', 'linearBurn'].includes(mode)) continue;
    layer.set({ blendMode: mode.replace(/[A-Z]/, (letter) => `-${letter.toLowerCase()}`) });
    const expected = paint(31, 13, (x, y) =>
      formula(...[base, top].map((image) => straightAt(image, x, y).slice(0, 3))).map((value) => 255 * value),
    );
    expect(maxDifference(await capture(scene), expected), mode).toBeLessThanOrEqual(1);
  }
});

const times = ([red, green, blue], alpha) => [red * alpha, green * alpha, blue * alpha, alpha];
const fade = (from, to, share) =>
  times(from, from[3]).map((value, at) => mix(value, times(to, to[3])[at], share));

test.for([
  [
    'alphaBlend',
    { mix: 0.5 },
    { mix: 0.85 },
    (a, b, p) =>
      times(
        a.map((x, at) => mix(x, b[at], b[3] * p.mix)),
        a[3],
      ),
  ],
  ['dissolveBlend', { mix: 0.5 }, { mix: 0.2 }, (a, b, p) => fade(a, b, p.mix)],
  [
    'chromaKeyBlend',
    { colorToReplace: [0, 1, 0], thresholdSensitivity: 0.4, smoothing: 0.1 },
    { colorToReplace: [0.2, 0.3, 0.9], thresholdSensitivity: 0.2, smoothing: 0.3 },
    (a, b, p) => fade(b, a, chromaKeep(a, p)),
  ],
  ['mask', {}, {}, (a, b) => times(a, (a[3] * b[3] * (b[0] + b[1] + b[2])) / 3)],
])('%s matches its formula', async ([name, defaults, custom, formula]) => {
  const tools = await setUp();
  for (const params of [{}, custom])
    await expectFormula(
      tools,
      () => filters[name](params),
      (a, b) => formula(a, b, { ...defaults, ...params }),
    );
});

describe('poissonBlend', () => {
  function relax(base, top, share) {
    const aroundAt = (image, x, y, channel) =>
      [
        [-1, 0],
        [1, 0],
        [0, -1],
        [0, 1],
      ].reduce((sum, [right, down]) => sum + pixelAt(image, x + right, y + down)[channel], 0) / 4;
    return paint(base.width, base.height, (x, y) =>
      [0, 1, 2].map((channel) => {
        const detail = pixelAt(top, x, y)[channel] - aroundAt(top, x, y, channel);
        return mix(pixelAt(base, x, y)[channel], aroundAt(base, x, y, channel) + detail, share);
      }),
    );
  }

  test('runs every iteration, and its sliders compile nothing', async () => {
    const tools = await setUp();
    const [base, top] = [smooth(31, 13), noise(31, 13)];
    const blend = await blendOf(tools, filters.poissonBlend(), [base, top]);
    const expectIterations = async (count, share) => {
      const expected = Array.from({ length: count }).reduce((image) => relax(image, top, share), base);
      // Both sides round at every iteration.
      expect(maxDifference(await capture(blend), expected)).toBeLessThanOrEqual(2);
    };
    await expectIterations(10, 0.5);
    blend.set({ mix: 0.9, numIterations: 3 });
    expect(await growth(tools.context, () => expectIterations(3, 0.9))).toMatchObject({ programsLinked: 0 });
  });

  test("takes no edge from a cut-out's border, and keeps the base's alpha", async () => {
    const patch = premultiplied(paint(9, 9, (x) => [255, 255, 255, 100 * (x - 3)]));
    const base = paint(9, 9, (_, y) => (y < 7 ? [40, 80, 120, 200] : [0, 0, 0, 0]));
    const blend = await blendOf(await setUp(), filters.poissonBlend(), [base, patch]);
    expect(maxDifference(await stored(blend), base)).toBe(0);
  });
});

test('normalBlend stretches input 1 over input 0', async () => {
  const { picture } = await setUp();
  const [base, top] = [
    noise(37, 23, { alpha: (next) => next() }),
    noise(20, 31, { seed: 2, alpha: (next) => next() }),
  ];
  const blend = (await picture(base)).pipe(filters.normalBlend());
  (await picture(top)).pipe(blend);
  const [under, over] = [premultiplied(base), stretch(premultiplied(top), 37, 23)];
  const expected = paint(37, 23, (x, y) =>
    pixelAt(over, x, y).map(
      (level, channel, pixel) => level + pixelAt(under, x, y)[channel] * (1 - pixel[3] / 255),
    ),
  );
  expect(maxDifference(await stored(blend), expected)).toBeLessThanOrEqual(1);
});
