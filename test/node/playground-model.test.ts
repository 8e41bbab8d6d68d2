// The parts of the playground that need no page.
import { expect, test } from 'vitest';
import { assetsOf, exampleOf, FILTERS } from '../../docs/.vitepress/playground/model/examples.js';
import { reducedForH264 } from '../../docs/.vitepress/playground/model/export-size.js';
import { indexAt, withKey } from '../../docs/.vitepress/playground/model/keys.js';
import { inWords } from '../../docs/.vitepress/playground/model/words.js';

test("every parameter's label is in separate words", () => {
  expect(['blurRadiusInPixels', 'flipX', 'fractionalWidthOfAPixel'].map(inWords)).toEqual([
    'Blur radius in pixels',
    'Flip X',
    'Fractional width of a pixel',
  ]);
  const names = [...FILTERS.values()].flatMap(({ definition }) => Object.keys(definition.params ?? {}));
  expect(names.map(inWords).filter((label) => /\w[A-Z][a-z]|[a-z][A-Z]/.test(label))).toEqual([]);
});

test('keyframes stay in order, with one to a frame', () => {
  const keys = [
    { time: 0, value: 0, easing: 'ease-in' },
    { time: 1, value: 1 },
  ];
  expect([0.04, 0.06, 0.96].map((time) => indexAt(keys, time, 0.1))).toEqual([0, -1, 1]);
  expect(withKey(keys, { time: 0.5, value: 2 }, 0.1).map(({ value }) => value)).toEqual([0, 2, 1]);
  expect(withKey(keys, { time: 0, value: 2 }, 0.1)).toEqual([{ ...keys[0], value: 2 }, keys[1]]);
});

test.for([
  [[3840, 2160], 1, undefined],
  [[2160, 3840], 1, undefined],
  [[3024, 4032], 1, [2160, 2880]],
  [[10_000, 1], 1, [3840, 2]],
  [[1920, 1080], 2, undefined],
  [[4000, 3000], 2, [1920, 1440]],
])('%j, %i abreast, is reduced for H.264 to %j', ([size, abreast, reduced]) => {
  expect(reducedForH264(size, abreast)).toEqual(reduced);
});

test('an example needs no sample for an input that it is given', () => {
  const preset = exampleOf('throughMask', [undefined, 'mine']);
  expect(preset.nodes.map(({ filter }) => filter)).toEqual(['radialGradient', 'throughMask']);
  expect(assetsOf(preset)).toEqual(['input', 'mine']);
});
