import { capture } from 'framepipe';
import { contrast, gamma, generateTable, levels, lut, skinTone, toneCurve } from 'framepipe/filters';
import { beforeEach, describe, expect, test } from 'vitest';
import { applyFormula, COLOR } from '../support/color-reference.js';
import { maxDifference } from '../support/compare.js';
import { paint } from '../support/images.js';
import { setUp, toImageData } from '../support/page.js';
import { withoutExtension } from '../support/stubs.js';
import { yuvToRgb } from '../support/yuv.js';

const RAMPS = paint(256, 7, (x, y) => [1, 2, 4].map((bit) => ((y + 1) & bit ? x : 255 - x)));

test('case 5: identity tables return a ramp with float filtering hidden', async () => {
  withoutExtension('OES_texture_float_linear');
  const source = await setUp().picture(toImageData(RAMPS));
  for (const filter of [lut({ table: generateTable((color) => color, 33) }), toneCurve()])
    expect(maxDifference(await capture(source.pipe(filter)), RAMPS)).toBeLessThanOrEqual(1);
});

test("powers hold at black and at extreme exponents on the browser's GL too", async () => {
  const source = await setUp().picture(toImageData(RAMPS));
  for (const filter of [
    gamma({ gamma: 0.05 }),
    gamma({ gamma: 3 }),
    levels({ gamma: [0.1, 10, 1] }),
    skinTone({ skinToneAdjust: 0.6 }),
  ]) {
    const expected = applyFormula(RAMPS, COLOR[filter.name], filter.params);
    expect(maxDifference(await capture(source.pipe(filter)), expected), filter.name).toBeLessThanOrEqual(1);
  }
});

describe.for([
  ['with all that the GPU has', []],
  ['with no 16-bit textures', ['EXT_texture_norm16']],
  ['with no float filtering either', ['EXT_texture_norm16', 'OES_texture_float_linear']],
])('deep samples, %s', ([, missing]) => {
  beforeEach(() => withoutExtension(...missing));

  test('case 2: ten bits, with junk in the low bits of P010', async () => {
    const codes = Uint16Array.of(480, 480, 480, 480, 360, 680);
    const init = { codedWidth: 2, codedHeight: 2, colorSpace: { matrix: 'bt709' } };
    const { feed } = setUp();
    for (const [format, words] of Object.entries({
      I420P10: codes,
      P010: codes.map((code) => code * 64 + 63),
    }))
      expect(
        maxDifference(await capture(feed(words, { ...init, format })), [196, 107, 41]),
      ).toBeLessThanOrEqual(1);
  });

  test.for([
    ['I420P10', 10, 1],
    ['I420P12', 12, 1],
    ['P010', 10, 64],
  ])('%s is interpolated more finely than bytes are', async ([format, bits, scale]) => {
    // Each ramp crosses the middle code, where a word's high byte changes.
    const code = (place) => 2 ** (bits - 1) + (place - 3) * 2 ** (bits - 10);
    const luma = [0, 1, 2, 3, 4, 5, 6, 7].map((place) => code(place) * scale);
    const chroma = luma.slice(1, 5);
    const chromas = format === 'P010' ? chroma.flatMap((word) => [word, word]) : [...chroma, ...chroma];
    const source = setUp().feed(Uint16Array.of(...luma, ...chromas), {
      format,
      codedWidth: 8,
      codedHeight: 1,
      displayWidth: 32,
    });
    const within = (place, last) => Math.min(Math.max(place, 0), last);
    const expected = paint(32, 1, (x) => {
      const place = (x + 0.5) / 4 - 0.5;
      const both = code(within(place / 2, 3) + 1);
      return yuvToRgb([code(within(place, 7)), both, both], { bits }).map((level) => 4 * level - 382.5);
    });
    expect(
      maxDifference(await capture(source.pipe(contrast({ contrast: 4 }))), expected),
    ).toBeLessThanOrEqual(1);
  });

  test('the ends of alpha are exact', async () => {
    const words = Uint16Array.of(940, 940, 512, 512, 512, 512, 0, 1023);
    const source = setUp().feed(words, { format: 'I444AP10', codedWidth: 2, codedHeight: 1 });
    expect([...(await capture(source)).data]).toEqual([0, 0, 0, 0, 255, 255, 255, 255]);
  });
});
