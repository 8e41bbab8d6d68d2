import { capture } from 'framepipe';
import { gamma, generateTable, levels, lut, skinTone, toneCurve } from 'framepipe/filters';
import { expect, test } from 'vitest';
import { applyFormula, COLOR } from '../support/color-reference.js';
import { maxDifference } from '../support/compare.js';
import { noise, paint } from '../support/images.js';
import { setUp, toImageData } from '../support/page.js';
import { withoutExtension } from '../support/stubs.js';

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

test('ten-bit chroma is interpolated alike where floats cannot be filtered', async () => {
  const words = Uint16Array.from(noise(6, 4).data, (level) => 256 + 2 * level);
  const shown = () => capture(setUp().feed(words, { format: 'I420P10', codedWidth: 8, codedHeight: 8 }));
  const inFullFloats = await shown();
  withoutExtension('OES_texture_float_linear');
  expect(maxDifference(await shown(), inFullFloats)).toBeLessThanOrEqual(1);
});

test('case 2: ten bits need no 16-bit textures', async () => {
  withoutExtension('EXT_texture_norm16');
  const codes = Uint16Array.of(480, 480, 480, 480, 360, 680);
  const init = { codedWidth: 2, codedHeight: 2, colorSpace: { matrix: 'bt709' } };
  const { feed } = setUp();
  for (const [format, words] of Object.entries({ I420P10: codes, P010: codes.map((code) => code * 64 + 63) }))
    expect(
      maxDifference(await capture(feed(words, { ...init, format })), [196, 107, 41]),
    ).toBeLessThanOrEqual(1);
});
