import { readFileSync } from 'node:fs';
import { capture } from 'framepipe';
import {
  generateTable,
  look,
  lookup,
  lut,
  parseAcv,
  parseCube,
  tableFromImage,
  toneCurve,
} from 'framepipe/filters';
import { describe, expect, test } from 'vitest';
import { applyLook, LOOKS } from '../../../src/filters/lookup/looks.js';
import { applyFormula, spline } from '../../support/color-reference.js';
import { maxDifference } from '../../support/compare.js';
import { expectError, growth } from '../../support/graph.js';
import { setUp } from '../../support/headless.js';
import { flat, noise, paint, photo, pixelAt, premultiplied, random } from '../../support/images.js';
import { clamp, mix } from '../../support/reference.js';
import { stored } from '../../support/stored.js';

const same = (color) => color;
const warm = ([red, green, blue]) => [mix(red, blue, 0.3), green ** 2, 1 - blue * red];

const RAMPS = paint(256, 7, (x, y) => [1, 2, 4].map((bit) => ((y + 1) & bit ? x : 255 - x)));
const TRANSLUCENT = premultiplied(noise(37, 23, { alpha: (next) => 1.5 * next() - 0.1 }));

function cubeRows(side, colorFor) {
  const levels = Array.from({ length: side }, (_, index) => index / (side - 1));
  const colors = levels.flatMap((blue) =>
    levels.flatMap((green) => levels.map((red) => colorFor([red, green, blue]))),
  );
  return colors.map((color) => color.map((value) => value.toFixed(6)).join(' '));
}

const cubeText = (side, colorFor) => [`LUT_3D_SIZE ${side}`, ...cubeRows(side, colorFor), ''].join('\n');

const levelsFor = (colorFor, side, entry) =>
  colorFor(entry.map((index) => index / (side - 1))).map((value) => 255 * value);

const tiles = (colorFor, side = 64, columns = 8) =>
  paint(side * columns, (side * side) / columns, (x, y) =>
    levelsFor(colorFor, side, [x % side, y % side, Math.floor(x / side) + columns * Math.floor(y / side)]),
  );

function hald(colorFor, level = 8) {
  const [side, width] = [level ** 2, level ** 3];
  return paint(width, width, (x, y) =>
    levelsFor(
      colorFor,
      side,
      [1, side, side * side].map((stride) => Math.floor((y * width + x) / stride) % side),
    ),
  );
}

describe('3D LUTs', () => {
  test('case 5: identity tables return a ramp, and need no filtering of floats', async () => {
    const { context, picture } = await setUp();
    // Without the extension a float texture is incomplete unless its filter is NEAREST, so none may be asked for.
    const { gl } = context;
    const asked = [];
    for (const name of ['texParameteri', 'samplerParameteri']) {
      const original = gl[name].bind(gl);
      gl[name] = (...args) => (asked.push(args[2]), original(...args));
    }
    const source = await picture(RAMPS);
    for (const table of [
      parseCube(cubeText(33, same)),
      tableFromImage(tiles(same)),
      tableFromImage(hald(same)),
    ])
      expect(maxDifference(await capture(source.pipe(lut({ table }))), RAMPS)).toBeLessThanOrEqual(1);
    for (const [layout, image] of [
      ['tiles', tiles(same)],
      ['hald', hald(same)],
    ]) {
      const filter = source.pipe(lookup({ layout }));
      (await picture(image)).pipe(filter);
      expect(maxDifference(await capture(filter), RAMPS)).toBeLessThanOrEqual(1);
    }
    expect(asked).toContain(gl.NEAREST);
    expect(asked).not.toContain(gl.LINEAR);
  });

  test.for([2, 3, 7])('interpolate within tetrahedra, at size %i', async (side) => {
    const next = random(side);
    const entries = Array.from({ length: side ** 3 }, () => [next(), next(), next()]);
    const entryAt = ([red, green, blue]) => entries[red + side * (green + side * blue)];
    function tetrahedral(color, { intensity }) {
      const corner = color.map((value) => Math.min(Math.floor(value * (side - 1)), side - 2));
      const parts = color.map((value, axis) => value * (side - 1) - corner[axis]);
      let result = entryAt(corner);
      for (const axis of [0, 1, 2].sort((a, b) => parts[b] - parts[a])) {
        const before = entryAt(corner);
        corner[axis]++;
        result = result.map((value, at) => value + parts[axis] * (entryAt(corner)[at] - before[at]));
      }
      return color.map((value, at) => mix(value, result[at], intensity));
    }
    const { feed } = await setUp();
    const table = parseCube([`LUT_3D_SIZE ${side}`, ...entries.map((entry) => entry.join(' '))].join('\n'));
    for (const image of [TRANSLUCENT, RAMPS]) {
      for (const intensity of [1, 0.4]) {
        const actual = await stored(feed(image, { premultiplied: true }).pipe(lut({ table, intensity })));
        expect(maxDifference(actual, applyFormula(image, tetrahedral, { intensity }))).toBeLessThanOrEqual(1);
      }
    }
  });

  test('give the same grade from every form', async () => {
    const { feed, picture } = await setUp();
    const source = feed(TRANSLUCENT, { premultiplied: true });
    const expected = applyFormula(TRANSLUCENT, warm);
    const nodes = [generateTable(warm), parseCube(cubeText(17, warm))].map((table) =>
      source.pipe(lut({ table })),
    );
    for (const [layout, image] of [
      ['tiles', tiles(warm)],
      ['tiles', tiles(warm, 17, 17)],
      ['tiles', tiles(warm, 16, 1)],
      ['hald', hald(warm, 5)],
    ]) {
      nodes.push(source.pipe(lut({ table: tableFromImage(image) })), source.pipe(lookup({ layout })));
      (await picture(image)).pipe(nodes.at(-1));
    }
    for (const node of nodes) expect(maxDifference(await stored(node), expected)).toBeLessThanOrEqual(1);
  });

  test('swap without a compile, and lut with no table changes nothing', async () => {
    const { context, picture } = await setUp();
    const filter = (await picture(RAMPS)).pipe(lut());
    expect(maxDifference(await capture(filter), RAMPS)).toBe(0);
    await capture(filter.set({ table: generateTable(same, 2) }));
    const swap = () => capture(filter.set({ table: tableFromImage(tiles(warm, 16, 4)), intensity: 0.5 }));
    expect(await growth(context, swap)).toMatchObject({ programsLinked: 0 });
  });

  test('case 5: a table in the wrong layout is refused', async () => {
    const { picture } = await setUp();
    const filter = (await picture(RAMPS)).pipe(lookup());
    (await picture(flat(512, 500, [0, 0, 0]))).pipe(filter, 1);
    await expectError(() => capture(filter), 'INVALID_TABLE', /512×500\. It must be n tiles/);
    (await picture(flat(64, 64, [0, 0, 0]), { previewSize: 32 })).pipe(filter, 1);
    await expectError(() => filter.set({ intensity: 0.5 }), 'INVALID_TABLE', /reduced to 32×32/);
    (await picture(tiles(same, 16, 16))).pipe(filter, 1);
    await expectError(
      () => filter.set({ layout: 'hald' }),
      'INVALID_TABLE',
      /256×16\. It must be a Hald image/,
    );
    expect(filter.params.layout).toBe('tiles');

    await expectError(
      () => tableFromImage(hald(warm), { layout: 'tiles' }),
      'INVALID_TABLE',
      /as 'hald', not 'tiles'/,
    );
    await expectError(() => tableFromImage(photo(512, 512)), 'INVALID_TABLE', /name its layout/);
    await expectError(() => tableFromImage(flat(30, 20, [0, 0, 0])), 'INVALID_TABLE', /30×20/);
    expect(tableFromImage(noise(64, 64), { layout: 'hald' }).size).toBe(16);
  });

  test('the layout of a noisy or monochrome table is still found', async () => {
    const next = random(1);
    const noisy = (color) => color.map((value) => value + (next() - 0.5) * (4 / 255));
    const grey = ([red, green, blue]) => Array(3).fill(0.3 * red + 0.6 * green + 0.1 * blue);
    const source = await (await setUp()).picture(RAMPS);
    for (const [image, colorFor] of [
      [hald(noisy), same],
      [tiles(noisy), same],
      [hald(grey, 4), grey],
      [tiles(grey, 16, 4), grey],
    ]) {
      const actual = await capture(source.pipe(lut({ table: tableFromImage(image) })));
      expect(maxDifference(actual, applyFormula(RAMPS, colorFor))).toBeLessThanOrEqual(3);
    }
  });

  test('refuse what is not a table', async () => {
    await expectError(() => lut({ table: cubeText(2, same) }), 'INVALID_PARAMETER', /parseCube/);
    await expectError(() => parseCube(new Blob([])), 'INVALID_ARGUMENT', /text or bytes/);
    await expectError(() => tableFromImage('table.png'), 'INVALID_ARGUMENT', /capture/);
    await expectError(() => generateTable(same, 130), 'INVALID_ARGUMENT', /2 to 129/);
    await expectError(
      () => generateTable((color) => color.map(Math.log)),
      'INVALID_TABLE',
      /-Infinity.* for \[0, 0, 0\]/,
    );
  });
});

describe('parseCube', () => {
  const clean = cubeText(3, warm);
  const rows = cubeRows(3, warm);

  test.for([
    ['CRLF', clean.replaceAll('\n', '\r\n')],
    ['CR', clean.replaceAll('\n', '\r')],
    ['a byte-order mark', `\ufeff${clean}`],
    ['bytes', new TextEncoder().encode(`\ufeff${clean}`)],
    ['comments', `# Made by hand\n#LUT_3D_SIZE 9\n${clean.replaceAll('\n', ' # note\n')}# end`],
    ['tabs, indents and blank lines', `\n\n${clean.replaceAll(' ', ' \t').replaceAll('\n', ' \n\n\t')}`],
    ['no final newline', clean.trim()],
    ['lower case', clean.toLowerCase()],
    ['exponents and bare points', clean.replaceAll('1.000000', '+1E0').replaceAll('0.250000', '.25')],
    ['a domain', `DOMAIN_MIN 0 0 0\n${clean.replace('\n', '\nDOMAIN_MAX 1.0 1.0 1.0\n')}`],
  ])('reads a file with %s like a clean one', ([, file]) => {
    expect(parseCube(file)).toEqual(parseCube(clean));
  });

  test('keeps a title', () => {
    expect(parseCube(`TITLE "Film #2, été"\n${clean}`)).toMatchObject({ title: 'Film #2, été', size: 3 });
  });

  test.for([
    [
      'DOMAIN_MIN 0.2 -1 0\nDOMAIN_MAX 0.7 1 2',
      ([red, green, blue]) => [clamp(2 * red - 0.4), (green + 1) / 2, blue / 2],
    ],
    ['LUT_3D_INPUT_RANGE -0.5 1.5', (color) => color.map((value) => value / 2 + 0.25)],
  ])('follows %s', async ([header, formula]) => {
    const filter = (await (await setUp()).picture(RAMPS)).pipe(
      lut({ table: parseCube(`${header}\n${cubeText(2, same)}`) }),
    );
    expect(maxDifference(await capture(filter), applyFormula(RAMPS, formula))).toBeLessThanOrEqual(1);
  });

  test.for(['one-d', 'shaper', 'video-range'])('reads the identity in %s.cube', async (name) => {
    const table = parseCube(readFileSync(`test/fixtures/pictures/${name}.cube`));
    const graded = (await (await setUp()).picture(RAMPS)).pipe(lut({ table }));
    expect(maxDifference(await capture(graded), RAMPS)).toBe(0);
  });

  const curveText = (size, colorFor) =>
    Array.from({ length: size }, (_, entry) => colorFor(entry / (size - 1)).join(' ')).join('\n');
  const apart = (level) => [level ** 2, 1 - level, level / 2];
  const swapped = ([red, green, blue]) => [blue, red, green];

  test.for([
    [
      'a 1D table',
      `LUT_1D_SIZE 1000\n${curveText(1000, apart)}`,
      (color) => color.map((level, channel) => apart(level)[channel]),
    ],
    [
      "a 1D table's domain",
      `LUT_1D_SIZE 65536\nDOMAIN_MAX 2 2 0.5\n${curveText(65536, (level) => [level, level, level])}`,
      ([red, green, blue]) => [red / 2, green / 2, clamp(2 * blue)],
    ],
    [
      'a shaper that leaves 0…1, and then its cube',
      `LUT_1D_SIZE 300\nLUT_1D_INPUT_RANGE 0 2\nLUT_3D_SIZE 2\nLUT_3D_INPUT_RANGE 0 4\n${curveText(300, (level) => Array(3).fill(16 * level ** 2))}\n${cubeRows(2, swapped).join('\n')}`,
      (color) => swapped(color.map((level) => level ** 2)),
    ],
    [
      'LUT_IN_VIDEO_RANGE',
      `LUT_IN_VIDEO_RANGE\n${cubeText(2, same)}`,
      (color) => color.map((level) => (64 + 876 * level) / 1023),
    ],
    [
      'LUT_OUT_VIDEO_RANGE',
      `LUT_OUT_VIDEO_RANGE\n${cubeText(2, same)}`,
      (color) => color.map((level) => clamp((1023 * level - 64) / 876)),
    ],
  ])('follows %s', async ([, text, formula]) => {
    const graded = (await (await setUp()).picture(RAMPS)).pipe(lut({ table: parseCube(text) }));
    expect(maxDifference(await capture(graded), applyFormula(RAMPS, formula))).toBeLessThanOrEqual(1);
  });

  test.for([
    ['is truncated', ['LUT_3D_SIZE 3', ...rows.slice(0, 20), ''], /^Line 21 .* 20 of the 27 rows/],
    ['is cut within a row', ['LUT_3D_SIZE 3', ...rows.slice(0, 20), '0.5 0.'], /^Line 22 .* '0.5 0.'/],
    ['has too many rows', ['LUT_3D_SIZE 2', '', ...rows], /^Line 11 .* past the 8 rows/],
    ['is oversized', ['# Huge', 'LUT_3D_SIZE 4096', ...rows], /^Line 2 .* 2 to 129/],
    ['has two sizes', ['LUT_3D_SIZE 3', 'LUT_3D_SIZE 3'], /^Line 2 .* again/],
    ['has no size', rows, /^Line 1 .* before any LUT_3D_SIZE/],
    ['is empty', [], /^Line 1 .* no LUT_3D_SIZE/],
    ['cuts a 1D table short', ['LUT_1D_SIZE 3', '0 0 0', '1 1 1'], /^Line 3 .* 2 of the 3 rows/],
    ['has too long a 1D table', ['LUT_1D_SIZE 65537'], /^Line 1 .* 2 to 65536/],
    ['gives a size among its rows', ['LUT_3D_SIZE 2', '0 0 0', 'LUT_1D_SIZE 2'], /^Line 3 .* above the rows/],
    ['has NaN', ['LUT_3D_SIZE 2', 'nan 0 0'], /^Line 2 .* finite/],
    ['overflows a float', ['LUT_3D_SIZE 2', '1e39 0 0'], /^Line 2 .* finite/],
    ['has decimal commas', ['LUT_3D_SIZE 2', '0,5 0,5 0,5'], /^Line 2 .* decimal points/],
    ['has an empty domain', ['LUT_3D_SIZE 3', 'DOMAIN_MIN 0 1 0', ...rows], /^Line 2 .* domain/],
    ['is a web page', ['<!doctype html>'], /^Line 1 .* '<!doctype'/],
    ['is UTF-16', ['L\0U\0T\0'], /^Line 1 .* UTF-8/],
  ])('case 5: names the line of a file that %s', async ([, lines, message]) => {
    await expectError(() => parseCube(lines.join('\r\n')), 'INVALID_TABLE', message);
  });

  test('refuses a file past its limit unread', async () => {
    await expectError(() => parseCube(new ArrayBuffer(2 ** 27 + 1)), 'TOO_LARGE', /128 MiB/);
  });
});

describe('toneCurve', () => {
  const curves = {
    rgbCompositeControlPoints: [
      [0, 0],
      [64, 40],
      [190, 215],
      [255, 255],
    ],
    redControlPoints: [
      [128, 150],
      [30, 20],
      [230, 220],
    ],
    greenControlPoints: [
      [0, 255],
      [255, 0],
    ],
    blueControlPoints: [
      [0, 0],
      [40, 250],
      [90, 255],
      [200, 10],
      [255, 128],
    ],
  };
  const params = Object.fromEntries(
    Object.entries(curves).map(([name, points]) => [name, points.map(([x, y]) => [x / 255, y / 255])]),
  );

  function acv(...words) {
    const view = new DataView(new ArrayBuffer(2 * words.length));
    words.forEach((word, index) => view.setUint16(2 * index, word));
    return view.buffer;
  }

  const words = Object.values(curves).flatMap((points) => [
    points.length,
    ...points.flatMap(([x, y]) => [y, x]),
  ]);

  test('is exact by default, follows natural splines, and a moved point compiles nothing', async () => {
    const { context, feed } = await setUp();
    const [composite, ...channels] = Object.values(params).map(spline);
    const formula = (color) => color.map((value, at) => composite(channels[at](value)));
    for (const image of [RAMPS, TRANSLUCENT]) {
      const filter = feed(image, { premultiplied: true }).pipe(toneCurve());
      expect(maxDifference(await stored(filter), image)).toBe(0);
      const grown = await growth(context, async () =>
        expect(
          maxDifference(await stored(filter.set(params)), applyFormula(image, formula)),
        ).toBeLessThanOrEqual(1),
      );
      expect(grown).toMatchObject({ programsLinked: 0 });
    }
  });

  test('takes no points, one point, and two at one x', async () => {
    const filter = toneCurve({
      redControlPoints: [],
      greenControlPoints: [[0.3, 0.2]],
      blueControlPoints: [
        [0, 0],
        [1, 0.5],
        [1, 1],
      ],
    });
    const actual = await capture((await (await setUp()).picture(RAMPS)).pipe(filter));
    expect(
      maxDifference(
        actual,
        paint(256, 7, (x, y) => pixelAt(RAMPS, x, y).with(1, 51)),
      ),
    ).toBe(0);
  });

  test('parseAcv reads a file with more curves than four, or fewer', () => {
    const padded = new Uint8Array([9, ...new Uint8Array(acv(4, 5, ...words, 2, 0, 0, 255, 255))]);
    expect(parseAcv(padded.subarray(1))).toEqual(params);
    expect(parseAcv(acv(1, 1, ...words.slice(0, 9)))).toEqual({
      ...params,
      redControlPoints: [],
      greenControlPoints: [],
      blueControlPoints: [],
    });
  });

  test('parseAcv names the field at fault', async () => {
    await expectError(
      () => parseAcv(acv(4, 4, ...words.slice(0, 13))),
      'INVALID_TABLE',
      /byte 30, before point 2 of the red/,
    );
    await expectError(() => parseAcv(acv(0x8950, 4)), 'INVALID_TABLE', /35152 as its version/);
    await expectError(
      () => parseAcv(acv(4, 1, 60000)),
      'INVALID_TABLE',
      /60000 as the composite curve's number of points/,
    );
    await expectError(() => parseAcv(acv(4, 1, 2, 0, 0, 256, 9)), 'INVALID_TABLE', /256 as point 2/);
    await expectError(() => parseAcv('curves.acv'), 'INVALID_ARGUMENT', /bytes/);
  });
});

test('each look follows its recipe, keeps greys in order, and switching compiles nothing', async () => {
  const { context, picture } = await setUp();
  const filter = (await picture(RAMPS)).pipe(look());
  await capture(filter);
  expect(look.definition.params.look.options).toEqual(Object.keys(LOOKS));
  const grown = await growth(context, async () => {
    for (const [name, recipe] of Object.entries(LOOKS)) {
      const actual = await capture(filter.set({ look: name }));
      expect(maxDifference(actual, applyFormula(RAMPS, applyLook, recipe)), name).toBeLessThanOrEqual(2);
      expect(maxDifference(actual, RAMPS), name).toBeGreaterThan(15);
      for (const channel of [0, 1, 2]) {
        const greys = Array.from({ length: 256 }, (_, x) => pixelAt(actual, x, 6)[channel]);
        expect(greys, name).toEqual(greys.toSorted((a, b) => a - b));
      }
    }
  });
  expect(grown).toMatchObject({ programsLinked: 0 });
});

// Worked out apart from `applyLook`, which the test above takes on trust.
test.each([
  ['noir', [255, 0, 0], [40, 40, 40]],
  ['cinema', [85, 85, 85], [72, 84, 82]],
  ['faded', [0, 0, 0], [33, 33, 33]],
  ['faded', [255, 255, 255], [237, 237, 237]],
])('the look %s turns %j into %j', async (name, color, graded) => {
  const { picture } = await setUp();
  const actual = await capture((await picture(paint(1, 1, () => color))).pipe(look({ look: name })));
  expect(
    maxDifference(
      actual,
      paint(1, 1, () => graded),
    ),
  ).toBeLessThanOrEqual(1);
});
