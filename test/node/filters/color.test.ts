import { capture, defineFilter } from 'framepipe';
import * as filters from 'framepipe/filters';
import { describe, expect, test } from 'vitest';
import * as colorFilters from '../../../src/filters/color/index.js';
import { applyFormula, COLOR } from '../../support/color-reference.js';
import { maxDifference } from '../../support/compare.js';
import { chain, growth } from '../../support/graph.js';
import { setUp } from '../../support/headless.js';
import { flat, levelsOf, noise, paint, pixelAt, premultiplied } from '../../support/images.js';
import { applyAll } from '../../support/reference.js';
import { sampleOf } from '../../support/samples.js';
import { stored } from '../../support/stored.js';

/** Noise, under rows of the colours at which formulas break: the cube's corners, and greys. */
function awkward(options) {
  const rest = noise(37, 23, options);
  return paint(37, 23, (x, y) => {
    const color = y === 0 ? [x & 1, x & 2, x & 4].map((bit) => bit && 255) : y === 1 && Array(3).fill(7 * x);
    return color ? [...color, pixelAt(rest, x, y)[3]] : pixelAt(rest, x, y);
  });
}

const OPAQUE = awkward();
const TRANSLUCENT = premultiplied(awkward({ seed: 2, alpha: (next) => 1.3 * next() - 0.15 }));

// Each filter's documented defaults, then other values.
const SETTINGS = {
  brightness: [{ brightness: 0 }, { brightness: -0.3 }],
  contrast: [{ contrast: 1 }, { contrast: 0.4 }],
  exposure: [{ exposure: 0 }, { exposure: 1.3 }, { exposure: -2 }],
  gamma: [{ gamma: 1 }, { gamma: 2.2 }, { gamma: 0.05 }, { gamma: 0 }],
  saturation: [{ saturation: 1 }, { saturation: 0.3 }],
  vibrance: [{ vibrance: 0 }, { vibrance: 0.9 }, { vibrance: -0.6 }],
  rgb: [
    { red: 1, green: 1, blue: 1 },
    { red: 1.4, green: 0.8, blue: 0.3 },
  ],
  opacity: [{ opacity: 1 }, { opacity: 0.35 }],
  colorInvert: [{}],
  grayscale: [{}],
  levels: [
    { min: [0, 0, 0], gamma: [1, 1, 1], max: [1, 1, 1], minOut: [0, 0, 0], maxOut: [1, 1, 1] },
    {
      min: [0.103, 0.207, 0],
      gamma: [1.6, 0.6, 1.2],
      max: [0.9, 0.7, 1],
      minOut: [0.1, 0, 1],
      maxOut: [1, 0.8, 0],
    },
  ],
  colorMatrix: [
    {
      colorMatrix: [
        [1, 0, 0, 0],
        [0, 1, 0, 0],
        [0, 0, 1, 0],
        [0, 0, 0, 1],
      ],
      intensity: 1,
    },
    {
      colorMatrix: [
        [0.2, 0.9, 0, 0.1],
        [0, 0.5, 0.3, 0],
        [1, -0.4, 0.2, 0.2],
        [0, 0, 0, 1],
      ],
      intensity: 0.7,
    },
    {
      colorMatrix: [
        [0, 1, 0, 0],
        [0, 0, 1, 0],
        [1, 0, 0, 0],
        [0.3, 0, 0, 0.5],
      ],
    },
  ],
  sepia: [{ intensity: 1 }, { intensity: 0.3 }],
  hsb: [
    { rotateHue: 0, adjustSaturation: 1, adjustBrightness: 1 },
    { rotateHue: 75, adjustSaturation: 1.4, adjustBrightness: 0.8 },
  ],
  hue: [{ hue: 90 }, { hue: 310 }],
  whiteBalance: [
    { temperature: 5000, tint: 0 },
    { temperature: 3200, tint: 150 },
    { temperature: 7500, tint: -90 },
  ],
  highlightShadow: [
    { shadows: 0, highlights: 1 },
    { shadows: 0.8, highlights: 0.1 },
  ],
  highlightShadowTint: [
    {
      shadowTintIntensity: 0,
      highlightTintIntensity: 0,
      shadowTintColor: [1, 0, 0, 1],
      highlightTintColor: [0, 0, 1, 1],
    },
    {
      shadowTintIntensity: 0.7,
      highlightTintIntensity: 0.4,
      shadowTintColor: [0.1, 0.5, 0.8],
      highlightTintColor: [1, 0.7, 0.2],
    },
  ],
  monochrome: [
    { color: [0.6, 0.45, 0.3, 1], intensity: 1 },
    { color: [0.1, 0.6, 0.9], intensity: 0.6 },
  ],
  falseColor: [
    { firstColor: [0, 0, 0.5, 1], secondColor: [1, 0, 0, 1] },
    { firstColor: [0.9, 1, 0], secondColor: [0, 0.2, 0.6] },
  ],
  haze: [
    { distance: 0.2, slope: 0 },
    { distance: -0.2, slope: 0.3 },
  ],
  luminanceRange: [{ rangeReductionFactor: 0.6 }, { rangeReductionFactor: 1 }],
  skinTone: [
    {
      skinToneAdjust: 0,
      skinHue: 0.05,
      skinHueThreshold: 40,
      maxHueShift: 0.25,
      maxSaturationShift: 0.4,
      upperSkinToneColor: 'green',
    },
    { skinToneAdjust: 0.7, skinHue: 0.6, skinHueThreshold: 8 },
    { skinToneAdjust: -0.5, upperSkinToneColor: 'orange' },
    { skinToneAdjust: 0.8, upperSkinToneColor: 'orange' },
  ],
  vignette: [
    { vignetteStart: 0.3, vignetteEnd: 0.75 },
    { vignetteStart: 0.6, vignetteEnd: 0.1, vignetteColor: [1, 1, 0] },
  ],
  posterize: [{ colorLevels: 10 }, { colorLevels: 3 }],
  solarize: [{ threshold: 0.5 }, { threshold: 0.21 }, { threshold: 1 }],
  luminanceThreshold: [{ threshold: 0.5 }, { threshold: 0.72 }, { threshold: 1 }],
  chromaKey: [
    { colorToReplace: [0, 1, 0], thresholdSensitivity: 0.4, smoothing: 0.1 },
    { colorToReplace: [0.8, 0.3, 0.2], thresholdSensitivity: 0.1, smoothing: 0.3 },
  ],
  lumaKey: [
    { background: 'black', threshold: 0.1, smoothing: 0.1 },
    { background: 'white', threshold: 0.3, smoothing: 0.25 },
  ],
  greenScreen: [
    { keyColor: [0.25, 0.65, 0.3], tolerance: 0.55, softness: 0.3, spillRemoval: 1 },
    { keyColor: [0.1, 0.3, 0.8], tolerance: 0.3, softness: 0.9, spillRemoval: 0.6 },
  ],
};

/** A value exactly on one of posterize's steps may round either way, and only dividing by alpha gives one. */
const offTheSteps = (image) =>
  paint(37, 23, (x, y) => (pixelAt(image, x, y)[3] % 2 ? pixelAt(image, x, y) : [0, 0, 0, 0]));

test('every colour filter has settings here', () => {
  expect(Object.keys(SETTINGS)).toEqual(expect.arrayContaining(Object.keys(colorFilters)));
});

test.for(Object.keys(SETTINGS))('%s matches its formula', async (name) => {
  const { feed, picture } = await setUp();
  const [defaults, ...others] = SETTINGS[name];
  const translucent = name === 'posterize' ? offTheSteps(TRANSLUCENT) : TRANSLUCENT;
  for (const [source, image] of [
    [await picture(OPAQUE), OPAQUE],
    [feed(translucent, { premultiplied: true }), translucent],
  ]) {
    for (const params of [{}, ...others]) {
      const expected = applyFormula(image, COLOR[name], { ...defaults, ...params });
      const actual = await stored(source.pipe(filters[name](params)));
      expect(maxDifference(actual, expected), JSON.stringify(params)).toBeLessThanOrEqual(1);
    }
  }
});

const ALL = [...Object.keys(SETTINGS), 'toneCurve', 'lookup', 'lut', 'look'];

/** Every combination of the ends of a filter's sliders. */
function cornersOf({ definition }) {
  return Object.entries(definition.params ?? {})
    .filter(([, spec]) => spec.range && spec.default !== undefined)
    .reduce(
      (corners, [name, { range }]) =>
        corners.flatMap((corner) => range.map((end) => ({ ...corner, [name]: end }))),
      [{}],
    );
}

// It reads bits from a stored image, since a compiler may assume that no NaN exists.
const findNaN = defineFilter({
  name: 'findNaN',
  inputs: { image: { reach: 0, sampling: { filter: 'nearest' } } },
  alpha: 'data',
  glsl: 'return vec4(equal(floatBitsToUint(image(uv)) & 0x7f800000u, uvec4(0x7f800000u)));',
});

describe('in float16, where nothing is clamped', () => {
  test('the check for NaN finds one', async () => {
    const { picture } = await setUp({ precision: 'float16' });
    const divide = defineFilter({ name: 'divide', glsl: 'return image.rgb / image.gbr;' });
    const found = await stored(chain(await picture(flat(1, 1, [0, 0, 0])), divide(), findNaN()));
    expect([...found.data]).toEqual([255, 255, 255, 0]);
  });

  test.for(ALL)('%s gives no NaN at the ends of its sliders, and they compile nothing', async (name) => {
    const { context, feed } = await setUp({ precision: 'float16' });
    const stretch = feed(TRANSLUCENT, { premultiplied: true }).pipe(filters.contrast());
    const filter = await sampleOf(name, stretch);
    const check = filter.pipe(findNaN());
    await stored(check);
    const grown = await growth(context, async () => {
      for (const corner of cornersOf(filters[name])) {
        filter.set(corner);
        // The second takes the input below 0 and above 1.
        for (const contrast of [1, 2]) {
          stretch.set({ contrast });
          expect(maxDifference(await stored(check), [0, 0, 0, 0]), JSON.stringify(corner)).toBe(0);
        }
      }
    });
    expect(grown).toMatchObject({ programsLinked: 0 });
  });

  test('levels survives equal ends and a gamma of 0', async () => {
    const source = await (await setUp({ precision: 'float16' })).picture(OPAQUE);
    const levels = source.pipe(filters.levels({ min: [0.5, 0, 0], max: [0.5, 1, 0], gamma: [1, 0, -1] }));
    expect(maxDifference(await stored(levels.pipe(findNaN())), [0, 0, 0, 0])).toBe(0);
    expect(levelsOf(await capture(levels), 0)).toEqual([0, 255]);
  });

  test('four stops up and four down return a ramp', async () => {
    const ramp = paint(256, 1, (x) => [x, 255 - x, x]);
    const source = await (await setUp({ precision: 'float16', fuse: false })).picture(ramp);
    const back = chain(source, filters.exposure({ exposure: 4 }), filters.exposure({ exposure: -4 }));
    expect(maxDifference(await capture(back), ramp)).toBeLessThanOrEqual(1);
  });
});

test.for(ALL)('case 10: %s keeps transparent pixels clear, and colour within alpha', async (name) => {
  const { feed } = await setUp();
  const { data } = await stored(await sampleOf(name, feed(TRANSLUCENT, { premultiplied: true })));
  const faults = data.filter((level, at) => level > data[at | 3] || level > TRANSLUCENT.data[at | 3]);
  expect(faults).toHaveLength(0);
});

test('case 10: white at alpha 64 exports as that through filters that keep white', async () => {
  const source = (await setUp()).feed(flat(3, 3, [255, 255, 255, 64]));
  const steps = [filters.hue({ hue: 1 }), filters.gamma({ gamma: 2 }), filters.haze(), filters.posterize()];
  expect(
    maxDifference(await capture(chain(source, ...steps, filters.greenScreen())), [255, 255, 255, 64]),
  ).toBe(0);
});

test("skinTone's orange leaves greys grey", async () => {
  const greys = paint(256, 1, (x) => [x, x, x]);
  const filter = filters.skinTone({ skinToneAdjust: 1, upperSkinToneColor: 'orange' });
  expect(maxDifference(await capture((await (await setUp()).picture(greys)).pipe(filter)), greys)).toBe(0);
});

describe('on a frame that was pushed with straight alpha', () => {
  test.for([
    ['brightness', { brightness: 0.18 }],
    ['contrast', { contrast: 1.7 }],
    ['hue', { hue: 215 }],
    ['saturation', { saturation: 1.6 }],
    ['sepia', { intensity: 0.55 }],
    [
      'vignette',
      { vignetteCenter: [0.35, 0.4], vignetteColor: [0.3, 0.1, 0.4], vignetteStart: 0.15, vignetteEnd: 0.6 },
    ],
  ])('%s matches its formula', async ([name, custom]) => {
    const { feed, picture } = await setUp();
    const [opaque, translucent] = [
      noise(37, 23),
      noise(37, 23, { alpha: (next) => Math.max(0, 1.2 * next() - 0.2) }),
    ];
    for (const params of [{}, custom]) {
      for (const [source, image] of [
        [await picture(opaque), opaque],
        [feed(translucent), translucent],
      ]) {
        const expected = premultiplied(applyAll(image, [[name, params]]));
        expect(maxDifference(await stored(source.pipe(filters[name](params))), expected)).toBeLessThanOrEqual(
          1,
        );
      }
    }
  });
});

test('a vignette whose edges meet is a hard one', async () => {
  const source = await (await setUp()).picture(flat(9, 9, [200, 200, 200]));
  expect(
    levelsOf(await capture(source.pipe(filters.vignette({ vignetteStart: 0.3, vignetteEnd: 0.3 }))), 0),
  ).toEqual([0, 200]);
});

describe('glow, which is colour above alpha', () => {
  const glowing = (feed, color) => feed(flat(2, 2, color), { premultiplied: true });

  test('passes through a straight filter', async () => {
    const { feed } = await setUp();
    // The filter sees (1, 0.5, 0) and gives (0.8, 0.3, 0). The 100 of excess red comes back.
    expect(
      maxDifference(
        await stored(glowing(feed, [200, 50, 0, 100]).pipe(filters.brightness({ brightness: -0.2 }))),
        [180, 30, 0, 100],
      ),
    ).toBe(0);
    expect(
      maxDifference(
        await stored(glowing(feed, [90, 0, 0, 0]).pipe(filters.brightness({ brightness: 0.5 }))),
        [90, 0, 0, 0],
      ),
    ).toBe(0);
  });

  test('raises alpha in a straight capture', async () => {
    expect(
      maxDifference(await capture(glowing((await setUp()).feed, [200, 40, 0, 100])), [255, 51, 0, 200]),
    ).toBe(0);
  });
});
