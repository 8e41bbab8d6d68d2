import { capture } from 'framepipe';
import { brightness, cutout, greenScreen, lumaKey, pickKeyColor } from 'framepipe/filters';
import { describe, expect, test } from 'vitest';
import { maxDifference, psnr } from '../../support/compare.js';
import { chain, expectError, growth } from '../../support/graph.js';
import { setUp } from '../../support/headless.js';
import { flat, levelsOf, noise, paint, pixelAt, premultiplied, random, slice } from '../../support/images.js';
import { bilinear, clamp, gaussian, luminance, stretch } from '../../support/reference.js';
import { stored } from '../../support/stored.js';

const row = (colors) => paint(colors.length, 1, (x) => colors[x]);
const SKIN = [
  [255, 224, 196],
  [234, 184, 150],
  [198, 134, 88],
  [141, 85, 52],
  [92, 56, 38],
  [48, 32, 26],
];

/** A red-shirted caller before a noisy screen whose light falls by half from left to right. */
function call(screen) {
  const next = random(3);
  return paint(161, 91, (x, y) => {
    if (Math.hypot(x - 80, y - 36) < 20) return SKIN[2];
    if (y > 55 && Math.abs(x - 80) < 45) return [170, 40, 30];
    return screen.map((level) => level * (1 - x / 320) + 8 * (next() - 0.5));
  });
}

describe('greenScreen', () => {
  test('never keys or tints black, white or grey', async () => {
    const greys = paint(256, 1, (x) => [x, x, x]);
    const filter = (await (await setUp()).picture(greys)).pipe(greenScreen());
    for (const keyColor of [
      [0, 1, 0],
      [0, 0.05, 0],
      [0.8, 0.9, 0.8],
      [1, 0, 1],
      [0.1, 0.2, 0.9],
      [0, 0, 0],
      [0.5, 0.5, 0.5],
      [1, 1, 1],
    ]) {
      for (const [tolerance, softness] of [
        [0, 0],
        [0, 1],
        [1, 0],
        [1, 1],
      ])
        expect(maxDifference(await stored(filter.set({ keyColor, tolerance, softness })), greys)).toBe(0);
    }
  });

  test('keys nothing with a grey key, and the key itself with no tolerance', async () => {
    const image = row([[51, 153, 102], ...SKIN]);
    const filter = (await (await setUp()).picture(image)).pipe(greenScreen({ tolerance: 0, softness: 0 }));
    expect(maxDifference(await stored(filter.set({ keyColor: [0.4, 0.4, 0.4] })), image)).toBe(0);
    expect(
      maxDifference(await stored(filter.set({ keyColor: [0.2, 0.6, 0.4] })), row([[0, 0, 0, 0], ...SKIN])),
    ).toBe(0);
  });

  test('leaves skin alone, and takes green spill down to the next channel', async () => {
    const source = await (await setUp()).picture(row([...SKIN, [180, 200, 170], [60, 75, 66]]));
    const expected = row([...SKIN, [180, 180, 170], [60, 66, 66]]);
    expect(maxDifference(await stored(source.pipe(greenScreen({ keyColor: [0, 1, 0] }))), expected)).toBe(0);
  });

  test('by default clears the usual greens, and keeps black and white cloth with spill on it', async () => {
    const screens = [
      [0, 255, 0],
      [0, 177, 64],
      [70, 170, 90],
      [110, 200, 100],
      [35, 85, 45],
    ];
    const kept = [...SKIN, [20, 38, 22], [225, 255, 228], [240, 220, 40], [40, 90, 160]];
    const { data } = await stored(
      (await (await setUp()).picture(row([...screens, ...kept]))).pipe(greenScreen()),
    );
    expect([...data.filter((_, at) => at % 4 === 3)]).toEqual([
      ...screens.map(() => 0),
      ...kept.map(() => 255),
    ]);
  });

  test.for([[[70, 170, 90]], [[30, 80, 200]], [[200, 50, 190]]])(
    'clears an uneven screen of %j, picked from the picture',
    async ([screen]) => {
      const image = call(screen);
      const source = await (await setUp()).picture(image);
      const isSubject = (pixel) => ['198,134,88,255', '170,40,30,255'].includes(String(pixel));
      const expected = paint(161, 91, (x, y) =>
        isSubject(pixelAt(image, x, y)) ? pixelAt(image, x, y) : [0, 0, 0, 0],
      );
      for (const options of [{}, { at: [0.1, 0.2] }, { at: [1, 1] }]) {
        const keyColor = await pickKeyColor(source, options);
        expect(
          maxDifference(await stored(source.pipe(greenScreen({ keyColor, spillRemoval: 0 }))), expected),
        ).toBe(0);
      }
    },
  );

  test('fuses with its neighbours unless its edge is refined', async () => {
    const { context, picture } = await setUp();
    const last = chain(await picture(noise(5, 5)), brightness(), greenScreen(), lumaKey(), brightness());
    await stored(last);
    expect(await growth(context, () => stored(last))).toMatchObject({ draws: 1 });
  });
});

describe('pickKeyColor', () => {
  test('reads the colour at a point, and finds none in a grey room', async () => {
    const source = await (await setUp()).picture(call([128, 128, 128]));
    expect(await pickKeyColor(source, { at: [0.5, 0.9] })).toEqual([170 / 255, 40 / 255, 30 / 255]);
    expect(await pickKeyColor(source, { at: [0, 0] })).toBeUndefined();
    expect(await pickKeyColor(source)).toBeUndefined();
  });

  test('refuses a point outside the picture, and stops at its signal', async () => {
    const source = await (await setUp()).picture(flat(2, 2, [0, 255, 0]));
    await expectError(() => pickKeyColor(source, { at: [320, 20] }), 'INVALID_ARGUMENT', /from 0 to 1/);
    await expectError(() => pickKeyColor(source, { signal: AbortSignal.abort() }), 'ABORTED', /signal/);
    await expectError(() => pickKeyColor({}), 'INVALID_ARGUMENT', /not a node/);
  });
});

describe('the matte', () => {
  // A square with a pinhole, on green.
  const inside = (x, y) => x >= 10 && x < 35 && y >= 9 && y < 30 && !(x === 22 && y === 19);
  const image = paint(45, 39, (x, y) => (inside(x, y) ? [255, 255, 255] : [0, 255, 0]));
  const matte = paint(45, 39, (x, y) => Array(3).fill(255 * inside(x, y)));

  function choked(pixels) {
    const steps = Array.from(
      { length: 4 * Math.abs(pixels) + 1 },
      (_, index) => index / 2 - Math.abs(pixels),
    );
    const along = (from, right, down) =>
      paint(45, 39, (x, y) => {
        const levels = steps.map((step) => bilinear(from, x + 0.5 + step * right, y + 0.5 + step * down)[0]);
        return Array(3).fill(pixels < 0 ? Math.max(...levels) : Math.min(...levels));
      });
    return along(along(matte, 1, 0), 0, 1);
  }

  test('is shown, choked and feathered, and those sliders compile nothing', async () => {
    const { context, picture } = await setUp();
    const filter = (await picture(image)).pipe(greenScreen({ view: 'matte' }));
    expect(maxDifference(await capture(filter), matte)).toBe(0);
    expect(maxDifference(await capture(filter.set({ choke: 0, feather: 0 })), matte)).toBe(0);
    const grown = await growth(context, async () => {
      for (const choke of [0.5, 1, 1.5, 2, 2.5, 3, 4, -1, -4])
        expect(
          maxDifference(await capture(filter.set({ choke })), choked(choke)),
          `${choke}`,
        ).toBeLessThanOrEqual(1);
      for (const feather of [1, 3, 10])
        expect(
          psnr(await capture(filter.set({ choke: 2, feather })), gaussian(choked(2), feather)),
        ).toBeGreaterThan(45);
    });
    expect(grown).toMatchObject({ programsLinked: 0 });
  });

  test('is the alpha of the result, which has no green where feathering spreads it', async () => {
    const filter = (await (await setUp()).picture(image)).pipe(
      greenScreen({ keyColor: [0, 1, 0], feather: 2 }),
    );
    const [result, shown] = [await stored(filter), await capture(filter.set({ view: 'matte' }))];
    const channel = ({ data }, index) => data.filter((_, at) => at % 4 === index);
    expect(channel(result, 3)).toEqual(channel(shown, 0));
    expect(channel(result, 1)).toEqual(channel(result, 0));
    expect(levelsOf(result, 3).length).toBeGreaterThan(20);
  });

  test('is the same in a part of the picture as in the whole', async () => {
    const filter = (await (await setUp()).picture(image)).pipe(greenScreen({ choke: 3, feather: 1 }));
    const region = [12, 11, 9, 7];
    expect(
      maxDifference(await capture(filter, { region }), slice(await capture(filter), region)),
    ).toBeLessThanOrEqual(1);
  });

  test("multiplies a translucent picture's own alpha once", async () => {
    const source = (await setUp()).feed(flat(5, 5, [255, 255, 255, 100]));
    for (const key of [greenScreen, lumaKey])
      expect(
        maxDifference(await stored(source.pipe(key({ choke: 1, feather: 1 }))), [100, 100, 100, 100]),
      ).toBe(0);
  });
});

test.for([
  [{}, (mask) => luminance(mask)],
  [{ channel: 'red', low: 0.3, high: 0.7 }, (mask) => clamp((mask[0] - 0.3) / 0.4)],
  [{ channel: 'alpha', invert: true }, (mask) => 1 - mask[3]],
  [{ channel: 'blue', choke: 0 }, (mask) => mask[2]],
])('cutout with %j stretches a small mask over the picture', async ([params, keepFor]) => {
  const { feed } = await setUp();
  const [image, mask] = [
    noise(37, 23, { alpha: (next) => next() }),
    noise(9, 11, { seed: 4, alpha: (next) => 2 * next() }),
  ].map(premultiplied);
  const filter = cutout(params);
  for (const input of [image, mask]) feed(input, { premultiplied: true }).pipe(filter);
  const large = stretch(mask, 37, 23);
  const expected = paint(37, 23, (x, y) =>
    pixelAt(image, x, y).map((level) => level * keepFor(pixelAt(large, x, y).map((value) => value / 255))),
  );
  // The stretched mask is good to a level, and `low` and `high` magnify that.
  expect(maxDifference(await stored(filter), expected)).toBeLessThanOrEqual(params.low ? 3 : 1);
});
