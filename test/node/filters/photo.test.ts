import { capture } from 'framepipe';
import {
  brightness,
  colorInvert,
  develop,
  linearGradient,
  radialGradient,
  rotate,
  sepia,
  straighten,
  throughMask,
} from 'framepipe/filters';
import { describe, expect, test } from 'vitest';
import { maxDifference, psnr } from '../../support/compare.js';
import { chain, growth, recorder } from '../../support/graph.js';
import { setUp } from '../../support/headless.js';
import {
  flat,
  noise,
  paint,
  photo,
  pixelAt,
  random,
  statisticsOf,
  slice,
  translucent,
} from '../../support/images.js';
import {
  detailAt,
  developed,
  hueOf,
  mapColors,
  MIXER_HUES,
  times,
  toEncoded,
  toLinear,
} from '../../support/photo-reference.js';
import { stored } from '../../support/stored.js';

const COLORS = noise(64, 48);
const GREYS = paint(256, 1, (x) => [x, x, x]);
const LOCAL = { highlights: 0, shadows: 0, clarity: 0 };
const SLIDERS = Object.keys(develop.definition.params);
const POINTWISE = SLIDERS.filter((name) => !(name in LOCAL) && !/temperature|tint/.test(name));

async function developing(image, settings, options) {
  return (await (await setUp(options)).picture(image)).pipe(develop(settings));
}

describe('develop', () => {
  test.for([{}, LOCAL])('changes nothing at %j', async (settings) => {
    for (const image of [COLORS, GREYS, translucent(COLORS)]) {
      const filter = await developing(image, settings);
      expect(maxDifference(await stored(filter), await stored(filter.inputs[0]))).toBe(0);
    }
  });

  test('in floats, it leaves what is past white and black', async () => {
    const { picture } = await setUp({ precision: 'float16' });
    for (const shift of [-0.5, 0.5]) {
      const steps = [brightness({ brightness: shift }), develop(), brightness({ brightness: -shift })];
      expect(
        maxDifference(await capture(chain(await picture(COLORS), ...steps)), COLORS),
      ).toBeLessThanOrEqual(1);
    }
  });

  test('a stop doubles the light', async () => {
    const filter = await developing(GREYS, { exposure: 1 });
    expect(pixelAt(await capture(filter), 118, 0)).toEqual([162, 162, 162, 255]);
    for (const exposure of [-3, -0.5, 2.5]) {
      const expected = mapColors(GREYS, (color) =>
        color.map((level) => toEncoded(toLinear(level) * 2 ** exposure)),
      );
      expect(maxDifference(await capture(filter.set({ exposure })), expected)).toBeLessThanOrEqual(1);
    }
  });

  test('each point-wise slider, and all at once, follow the reference', async () => {
    const filter = await developing(COLORS);
    const next = random(3);
    const alone = POINTWISE.flatMap((name) => [{ [name]: -1 }, { [name]: 0.7 }]);
    const together = [1, 2, 3].map(() => Object.fromEntries(POINTWISE.map((name) => [name, 2 * next() - 1])));
    const { params } = filter;
    for (const settings of [...alone, ...together]) {
      const expected = mapColors(COLORS, (color) => developed(color, settings));
      const difference = maxDifference(await capture(filter.set({ ...params, ...settings })), expected);
      expect(difference, JSON.stringify(settings)).toBeLessThanOrEqual(1);
    }
  });

  test("temperature and tint are Bradford's adaptation from the light that they name", async () => {
    const SRGB_TO_CONES = [
      [0.4227, 0.4913, 0.0273],
      [0.0557, 0.9615, 0.0232],
      [0.0214, 0.0876, 0.9805],
    ];
    const XYZ_TO_CONES = [
      [0.8951, 0.2664, -0.1614],
      [-0.7502, 1.7135, 0.0367],
      [0.0389, -0.0685, 1.0296],
    ];
    const conesOf = ([x, y]) => times(XYZ_TO_CONES, [x / y, 1, (1 - x - y) / y]);
    const muted = mapColors(COLORS, (color) => color.map((level) => 0.4 + 0.25 * level));
    const filter = await developing(muted);
    // The black body's tabulated u and v at 5000 K and 10,000 K, and its normal at 6500 K. D65 is a little off it.
    for (const [settings, u, v] of [
      [{ temperature: (153.75 - 200) / 80, tint: 0 }, 0.21142, 0.32312],
      [{ temperature: (153.75 - 100) / 80, tint: 0 }, 0.19032, 0.29326],
      [{ temperature: 0, tint: 0.5 }, 0.20043 - 0.01 * 0.809, 0.31033 + 0.01 * 0.587],
    ]) {
      const [lightU, lightV] = [u - 0.0026, v + 0.00188];
      const light = conesOf([3 * lightU, 2 * lightV].map((part) => part / (2 * lightU - 8 * lightV + 4)));
      const white = conesOf([0.3127, 0.329]);
      const result = await capture(filter.set(settings));
      const cones = (image, x) =>
        times(
          SRGB_TO_CONES,
          pixelAt(image, x, 0)
            .slice(0, 3)
            .map((level) => toLinear(level / 255)),
        );
      for (let x = 0; x < muted.width; x++)
        for (const cone of [0, 1, 2])
          expect(cones(result, x)[cone] / cones(muted, x)[cone] / (white[cone] / light[cone])).toBeCloseTo(
            1,
            1.5,
          );
    }
  });

  test('hues hold as it brightens, even once a channel clips', async () => {
    const vivid = paint(
      6,
      1,
      (x) =>
        [
          [200, 100, 50],
          [224, 172, 140],
          [70, 130, 220],
          [60, 160, 40],
          [230, 30, 90],
          [120, 40, 200],
        ][x],
    );
    const filter = await developing(vivid);
    for (const settings of [
      { exposure: 1 },
      { exposure: 1.5, whites: 0.3 },
      { exposure: 0.5, contrast: 1, shadows: 1, blacks: 1 },
    ]) {
      const result = await capture(filter.set(settings));
      for (let x = 0; x < 6; x++) {
        const color = pixelAt(result, x, 0).slice(0, 3);
        // Rounding turns a pale colour more, so the turn is measured in levels.
        const chroma = Math.max(...color) - Math.min(...color);
        expect((Math.abs(hueOf(color) - hueOf(pixelAt(vivid, x, 0))) * chroma) / 60).toBeLessThan(1.5);
      }
    }
  });

  test("a mixer's slider moves its own colour, and neither another nor a grey", async () => {
    const pure = [
      [255, 0, 0],
      [254, 127, 0],
      [255, 255, 0],
      [0, 255, 0],
      [0, 255, 255],
      [0, 0, 255],
      [127, 0, 254],
      [255, 0, 255],
      [90, 90, 90],
    ];
    const swatches = paint(9, 1, (x) => pure[x]);
    const filter = await developing(swatches);
    const { params } = filter;
    for (const [index, color] of Object.keys(MIXER_HUES).entries()) {
      for (const kind of ['Hue', 'Saturation', 'Lightness']) {
        const result = await capture(filter.set({ ...params, [color + kind]: -1 }));
        const moved = pure.flatMap((swatch, x) =>
          maxDifference(slice(result, [x, 0, 1, 1]), swatch) ? [x] : [],
        );
        expect(moved, color + kind).toEqual([index]);
      }
    }
  });

  test('tones keep their order at the ends of every slider', async () => {
    const filter = await developing(
      paint(256, 32, (x) => [x, x, x]),
      LOCAL,
    );
    const { params } = filter;
    for (const name of ['contrast', 'whites', 'blacks', ...Object.keys(LOCAL)]) {
      for (const value of [-1, 1]) {
        const result = await capture(filter.set({ ...params, [name]: value }));
        const falls = Array.from(
          { length: 255 },
          (_, x) => pixelAt(result, x, 16)[0] - pixelAt(result, x + 1, 16)[0],
        );
        expect(Math.max(...falls), `${name} ${value}`).toBeLessThanOrEqual(0);
      }
    }
  });

  test('the local sliders follow a bilateral filter worked out by brute force', async () => {
    const image = photo(256, 160);
    const filter = await developing(image);
    for (const settings of [
      { shadows: 1 },
      { highlights: -1, exposure: 1 },
      { clarity: 1 },
      { clarity: -1 },
    ]) {
      const row = slice(await capture(filter.set({ ...LOCAL, exposure: 0, ...settings })), [30, 90, 196, 1]);
      const expected = mapColors(slice(image, [30, 90, 196, 1]), (color, x) =>
        developed(color, settings, detailAt(image, 30 + x, 90)),
      );
      expect(maxDifference(row, expected), JSON.stringify(settings)).toBeLessThanOrEqual(2);
    }
  });

  test.for([{ shadows: 1, highlights: -1 }, { shadows: -1, highlights: 1 }, { clarity: 1 }, { clarity: -1 }])(
    'a skyline has no halo at %j',
    async (settings) => {
      for (const [ground, sky] of [
        [40, 210],
        [90, 160],
      ]) {
        const isSky = (x, y) => y < 130 + x / 7;
        const result = await capture(
          await developing(
            paint(700, 400, (x, y) => Array(3).fill(isSky(x, y) ? sky : ground)),
            settings,
          ),
        );
        const even = paint(700, 400, (x, y) => pixelAt(result, 0, isSky(x, y) ? 0 : 399));
        expect(maxDifference(result, even)).toBeLessThanOrEqual(1);
      }
    },
  );

  test('highlights keep the texture that a curve would flatten, and clarity adds to it', async () => {
    const next = random(2);
    const cloud = paint(96, 64, () => Array(3).fill(225 + 20 * (next() - 0.5)));
    const filter = await developing(cloud);
    const spread = (image) => statisticsOf(image).deviation / statisticsOf(image).mean;
    const darkened = await capture(filter.set({ highlights: -1 }));
    expect(statisticsOf(darkened).mean).toBeLessThan(200);
    const curved = mapColors(cloud, (color) => developed(color, { highlights: -1 }));
    expect(spread(darkened)).toBeGreaterThan(1.3 * spread(curved));
    expect(spread(await capture(filter.set({ highlights: 0, clarity: 1 }))) / spread(cloud)).toBeGreaterThan(
      1.4,
    );
  });

  test('it is one stage that fuses, and a slider costs one draw and compiles nothing', async () => {
    const { context, picture } = await setUp();
    const filter = develop();
    const result = chain(await picture(COLORS), brightness(), filter, sepia());
    expect((await growth(context, () => capture(result))).draws).toBe(1);

    result.addTarget(recorder());
    expect((await growth(context, () => context.render())).draws).toBe(1);
    const first = await growth(context, () => {
      filter.set({ clarity: 0.5 });
      context.render();
    });
    expect(first.programsLinked).toBe(0);
    expect(first.draws).toBeGreaterThan(1);
    // The first move shows the engine which results are worth keeping.
    filter.set({ exposure: 0.1 });
    context.render();
    const grown = await growth(context, () => {
      for (const name of SLIDERS) {
        for (const value of [-0.5, 0]) {
          filter.set({ [name]: value });
          context.render();
        }
      }
    });
    expect(grown).toMatchObject({ programsLinked: 0, plans: 0, draws: 2 * SLIDERS.length });
  });
});

describe('straighten', () => {
  const waves = (x, y) => Array(3).fill(128 + 100 * Math.sin(x * 0.9) * Math.cos(y * 0.7));
  const image = paint(120, 80, (x, y) => waves(x + 0.5 - 60, y + 0.5 - 40));

  test('changes nothing at 0', async () => {
    const source = await (await setUp()).picture(translucent(COLORS));
    expect(maxDifference(await stored(source.pipe(straighten())), await stored(source))).toBe(0);
  });

  test.for([-30, 3, 45])('turns by %d°, crops to fit, and is sharper than rotate', async (angle) => {
    const source = await (await setUp()).picture(image);
    const result = await capture(source.pipe(straighten({ angle })));
    const [cos, sin] = [Math.cos, Math.sin].map((part) => part((angle * Math.PI) / 180));
    const scale = 80 / (120 * Math.abs(sin) + 80 * cos);
    expect([result.width, result.height]).toEqual([Math.floor(120 * scale), Math.floor(80 * scale)]);
    const expected = paint(result.width, result.height, (column, row) => {
      const [x, y] = [column + 0.5 - result.width / 2, row + 0.5 - result.height / 2];
      return waves(x * cos + y * sin, y * cos - x * sin);
    });
    const bilinear = await capture(source.pipe(rotate({ angle, bounds: 'crop' })));
    expect(psnr(result, expected)).toBeGreaterThan(psnr(bilinear, expected) + 10);
  });
});

describe('masks', () => {
  const fading = (share) =>
    Array(3).fill(255 * (share <= 0 ? 1 : share >= 1 ? 0 : 1 - share * share * (3 - 2 * share)));

  test('a linear gradient runs at right angles to its line, whatever the shape', async () => {
    const source = await (await setUp()).picture(flat(80, 40, [9, 9, 9]));
    const expected = paint(80, 40, (x, y) => fading(((x + 0.5 - 20) * 40 + (y + 0.5 - 10) * 20) / 2000));
    const gradient = source.pipe(linearGradient({ start: [0.25, 0.25], end: [0.75, 0.75] }));
    expect(maxDifference(await capture(gradient), expected)).toBeLessThanOrEqual(1);
  });

  test('a radial gradient is a turned ellipse', async () => {
    const source = await (await setUp()).picture(flat(80, 40, [9, 9, 9]));
    const expected = paint(80, 40, (column, row) => {
      const [x, y] = [column + 0.5 - 32, row + 0.5 - 20];
      const direction = Math.atan2(y, x) - Math.PI / 6;
      const away = Math.hypot(x, y) * Math.hypot(Math.cos(direction) / 24, Math.sin(direction) / 12);
      return fading((away - 0.25) / 0.75);
    });
    const gradient = source.pipe(
      radialGradient({ center: [0.4, 0.5], aspectRatio: 0.5, angle: 30, feather: 0.75 }),
    );
    expect(maxDifference(await capture(gradient), expected)).toBeLessThanOrEqual(1);
  });

  test.for([false, true])('any filter goes through a mask in one draw, with invert %s', async (invert) => {
    const { context, picture } = await setUp();
    const source = await picture(COLORS);
    const result = source.pipe(throughMask({ invert, intensity: 0.8 }));
    source.pipe(colorInvert()).pipe(result);
    source.pipe(linearGradient()).pipe(result);
    const expected = mapColors(COLORS, (color, _, y) => {
      const share = 0.8 * Math.abs(invert - fading((y + 0.5) / 24)[0] / 255);
      return color.map((level) => level + (1 - 2 * level) * share);
    });
    const { draws } = await growth(context, async () =>
      expect(maxDifference(await capture(result), expected)).toBeLessThanOrEqual(1),
    );
    expect(draws).toBe(1);
  });
});
