// What pictures promise on every host: their colours, their depth and their metadata.
import { capture, captureBlob, captureFrame, defineFilter } from 'framepipe';
import {
  alphaMask,
  brightness,
  cutout,
  develop,
  generateTable,
  lookup,
  lut,
  rgb,
  tableFromImage,
} from 'framepipe/filters';
import { describe, expect, test } from 'vitest';
import { maxDifference } from './compare.js';
import { expectError, growth } from './graph.js';
import { flat, levelsOf, paint, pixelAt, slice, statisticsOf, translucent } from './images.js';
import { mapColors, p3ToSrgb, srgbToP3, toEncoded } from './photo-reference.js';
import { BLOCKS, DEEP_SIZE, deepPixel, SWATCHES } from './photographs.js';
import { PICTURES, warm } from './sample-inputs.js';
import { stored } from './stored.js';

export const P3 = { colorSpace: 'display-p3' };
const FLOAT = { precision: 'float16' };

/** The middle of each block. */
const middles = (image) => paint(3, 1, (x) => pixelAt(image, 16 * x + 8, 8));
export const expectNear = (image, expected, levels = 1) =>
  expect(maxDifference(image, expected)).toBeLessThanOrEqual(levels);

/** The host gives `setUp`, and `fileOf` and `inspect` from picture-files.js. `heic` is what `Picture.load` needs for one. */
export function testPhotographs({ setUp, fileOf, inspect, heic, types }) {
  async function opened(options, ...wanted) {
    return (await setUp(options)).picture(await fileOf(...wanted));
  }

  describe('Display P3', () => {
    test.for([['p3', 'png'], ['codePoints', 12, 13], ['chromaticities']])(
      'a photo tagged by %s goes through unchanged, with no stage',
      async (wanted) => {
        const photo = await opened(P3, ...wanted);
        expect(await capture(photo)).toMatchObject(P3);
        expectNear(await capture(photo), SWATCHES, 0);
        expectNear(await capture(photo.pipe(develop())), SWATCHES, 0);
        // Near the edge of sRGB several of its levels are one colour, so colour engines are compared in Display P3.
        const [narrow, expected] = [
          await capture(await opened({}, ...wanted)),
          mapColors(SWATCHES, p3ToSrgb),
        ];
        expectNear(mapColors(narrow, srgbToP3), mapColors(expected, srgbToP3));
      },
    );

    test.for(['jpeg', 'webp'])('so does a %s', async (format) => {
      expectNear(middles(await capture(await opened(P3, 'p3', format))), middles(BLOCKS));
    });

    test('whole or in tiles, from a preview', async () => {
      const wide = { ...paint(300, 20, (x, y) => pixelAt(SWATCHES, x % 16, y % 16)) };
      const { picture } = await setUp({ ...P3, maxTextureSize: 256 });
      expectNear(await capture(await picture({ ...wide, ...P3 })), wide, 0);
      expectNear(await capture(await picture(wide)), mapColors(wide, srgbToP3));
    });

    test('sRGB pictures, pixels and frames are converted, and so is a capture on request', async () => {
      const { picture, feed } = await setUp(P3);
      for (const source of [await picture(SWATCHES), feed(SWATCHES)]) {
        expectNear(await capture(source), mapColors(SWATCHES, srgbToP3));
        expect(await capture(source, { colorSpace: 'srgb' })).toEqual(SWATCHES);
      }
      for (const source of [await picture({ ...SWATCHES, ...P3 }), feed({ ...SWATCHES, ...P3 })]) {
        expectNear(await capture(source), SWATCHES, 0);
        expectNear(await capture(source, { colorSpace: 'srgb' }), mapColors(SWATCHES, p3ToSrgb));
      }
      const veiled = flat(2, 2, [200, 100, 50, 128]);
      expectNear(await capture(await picture(veiled)), mapColors(veiled, srgbToP3), 2);
    });

    test('raw frames say what they are, and go back in as they were', async () => {
      const { picture, feed } = await setUp(P3);
      const photo = await picture({ ...BLOCKS, ...P3 });
      for (const format of ['RGBA', 'I420']) {
        const frame = await captureFrame(photo, { format });
        expect(frame.colorSpace.primaries).toBe('smpte432');
        // Half a level of 8-bit chroma is over one of blue.
        expectNear(
          middles(await capture(feed(frame.data, frame))),
          middles(BLOCKS),
          format === 'RGBA' ? 0 : 2,
        );
      }
      const { data, colorSpace } = await captureFrame(photo, { colorSpace: 'srgb' });
      expect(colorSpace.primaries).toBe('bt709');
      expectNear({ ...BLOCKS, data }, mapColors(BLOCKS, p3ToSrgb));
    });

    test.for(types)(
      "an export as %s has the same numbers, and a profile that sharp's colour engine agrees with",
      async (type) => {
        const photo = await (await setUp(P3)).picture({ ...BLOCKS, ...P3 });
        const file = await inspect(await captureBlob(photo, { type, quality: 1 }));
        const levels = type === 'image/png' ? 0 : 2;
        expectNear(middles(file), middles(BLOCKS), levels);
        expectNear(middles({ ...file, data: file.srgb }), mapColors(middles(file), p3ToSrgb));
        const forTheWeb = await inspect(await captureBlob(photo, { type, quality: 1, colorSpace: 'srgb' }));
        expectNear(
          middles({ ...forTheWeb, data: forTheWeb.srgb }),
          mapColors(middles(BLOCKS), p3ToSrgb),
          levels + 1,
        );
      },
    );

    test('LUTs give the colours that they give in sRGB', async () => {
      const { picture } = await setUp(P3);
      const photo = await picture(SWATCHES);
      const expected = mapColors(SWATCHES, (color) =>
        srgbToP3(warm(color).map((level, at) => (level + color[at]) / 2)),
      );
      const tiles = await picture(PICTURES.tiles());
      const looked = tiles.pipe(photo.pipe(lookup({ intensity: 0.5 })));
      for (const graded of [photo.pipe(lut({ table: generateTable(warm, 65), intensity: 0.5 })), looked])
        expectNear(await capture(graded), expected, 2);
      const wide = await picture({ ...SWATCHES, ...P3 });
      expectNear(await capture(wide.pipe(lut({ table: generateTable(warm), intensity: 0 }))), SWATCHES, 0);
      await expectError(
        async () => tableFromImage(await capture(tiles)),
        'INVALID_TABLE',
        /colorSpace: 'srgb'/,
      );
    });

    test('develop gives the same light in either space', async () => {
      const muted = mapColors(SWATCHES, (color) => color.map((level) => 0.25 + 0.35 * level));
      const [narrow, wide] = await Promise.all(
        [{}, P3].map(async (options) =>
          (await (await setUp(options)).picture(muted)).pipe(
            develop({ exposure: 0.5, temperature: 0.4, tint: -0.3, contrast: 0.5 }),
          ),
        ),
      );
      expectNear(await capture(wide, { colorSpace: 'srgb' }), await capture(narrow));
    });

    test('a red mask and a packed alpha keep their levels', async () => {
      const { picture, feed } = await setUp(P3);
      const masked = feed(flat(2, 2, [255, 0, 0])).pipe(
        (await picture(flat(2, 2, [90, 90, 90]))).pipe(cutout({ channel: 'red' })),
      );
      expectNear(await capture(masked), [90, 90, 90, 255], 0);
      const unpacked = feed(paint(4, 2, (x) => (x < 2 ? [204, 0, 0] : [160, 80, 40]))).pipe(alphaMask());
      expectNear(await capture(unpacked), mapColors(flat(2, 2, [200, 100, 50, 204]), srgbToP3));
    });
  });

  describe('profiles', () => {
    test.for(['gammaProfile', 'tableProfile'])("%s undoes what sharp's colour engine did", async (name) => {
      expectNear(await capture(await opened(P3, name)), mapColors(BLOCKS, srgbToP3));
    });

    test('gAMA is applied to a picture, in 16 bits if it has them', async () => {
      expectNear(await capture(await opened({}, 'linear-gama.png')), [200, 100, 50, 255]);
      expectNear(
        await capture(await opened({}, 'gamma')),
        mapColors(SWATCHES, (color) => color.map((level) => toEncoded(level ** 1.8))),
      );
    });

    test.for([{}, P3])('and never to a table, in %j', async (options) => {
      const { picture } = await setUp(options);
      const hald = await picture(await fileOf('hald-identity-gama.png'));
      const pixels = await capture(hald, { colorSpace: 'srgb' });
      expect(pixelAt(pixels, 1, 0)).toEqual([17, 0, 0, 255]);
      const photo = await picture(SWATCHES);
      for (const graded of [
        photo.pipe(lut({ table: tableFromImage(pixels) })),
        hald.pipe(photo.pipe(lookup({ layout: 'hald' }))),
      ])
        expectNear(await capture(graded), await capture(photo));
      for (const wanted of [['gamma'], ['p3', 'png'], ['damagedProfile']]) {
        const table = await picture(await fileOf(...wanted), { ignoreProfile: true });
        expectNear(await capture(table, { colorSpace: 'srgb' }), SWATCHES, 0);
      }
    });

    test('a damaged one is refused, and so is HDR', async () => {
      await expectError(
        () => opened({}, 'damagedProfile'),
        'DECODE_FAILED',
        /damaged colour profile.*ignoreProfile/,
      );
      await expectError(() => opened({}, 'codePoints', 9, 16), 'UNSUPPORTED', /HDR.*transfer 16/);
    });
  });

  describe('depth', () => {
    const [width, height] = DEEP_SIZE;
    const WORDS = Array.from({ length: width * height }, (_, at) =>
      deepPixel(at % width, Math.floor(at / width)),
    ).flat();
    const OPAQUE_WORDS = WORDS.map((word, at) => (at % 4 === 3 ? 65535 : word));

    /** Half floats keep 11 significant bits. */
    function expectWords({ data }, expected, roundings = 1) {
      const excess = data.map(
        (word, at) => Math.abs(word - expected[at]) - (roundings * expected[at]) / 2048,
      );
      expect(Math.max(...excess)).toBeLessThanOrEqual(roundings ** 2);
    }

    const exported = async (node, options) => inspect(await captureBlob(node, { bitDepth: 16, ...options }));

    test('a dark 16-bit PNG keeps all its levels', async () => {
      const lifted = (await opened(FLOAT, 'deepOpaquePng')).pipe(rgb({ red: 65535 / 16 / 255 }));
      expect(levelsOf(await capture(lifted), 0)).toHaveLength(256);
    });

    test('a 16-bit PNG comes out as it went in: opaque, translucent, interlaced or grey', async () => {
      const opaque = await exported(await opened(FLOAT, 'deepOpaquePng'));
      expect(opaque).toMatchObject({ depth: 'ushort', channels: 3, hasProfile: false });
      expectWords(opaque, OPAQUE_WORDS);
      for (const options of [{}, { progressive: true }])
        expectWords(await exported(await opened(FLOAT, 'deepPng', options)), WORDS, 2);
      const grey = OPAQUE_WORDS.map((word, at) => (at % 4 === 3 ? word : WORDS[at - (at % 4) + 1]));
      expectWords(await exported(await opened(FLOAT, 'deepGreyPng')), grey);
    });

    test('with its profile too', async () => {
      const file = await exported(await opened({ ...FLOAT, ...P3 }, 'deepP3Png'));
      expect(file.hasProfile).toBe(true);
      expectWords(file, OPAQUE_WORDS);
      const expected = paint(width, height, (x, y) =>
        p3ToSrgb(
          deepPixel(x, y)
            .slice(0, 3)
            .map((word) => word / 65535),
        ).map((level) => 255 * level),
      );
      expectNear(await capture(await opened({}, 'deepP3Png')), expected, 2);
    });

    test('it is turned upright', async () => {
      const { picture } = await setUp(FLOAT);
      for (const orientation of [2, 3, 4, 5, 6, 7, 8]) {
        const file = await fileOf('deepTurnedPng', orientation);
        expectWords(await exported(await picture(file)), (await inspect(new Blob([file]))).data);
      }
    });

    test('its preview is its mean, and a region or a matte works in 16 bits', async () => {
      const { picture } = await setUp(FLOAT);
      const photo = await picture(await fileOf('deepOpaquePng'), { previewSize: 1 });
      expectNear(
        await capture(photo, { preview: true }),
        deepPixel(9, 6.5)
          .slice(0, 3)
          .map((word) => word / 257),
      );
      expectWords(await exported(photo, { region: [5, 3, 1, 1] }), deepPixel(5, 3).with(3, 65535));
      expect((await exported(await picture(flat(1, 1, [0, 0, 0, 0])), { matte: [0.25, 0, 1] })).data).toEqual(
        [16384, 0, 65535, 65535],
      );
    });

    test('from floats to bytes, a gradient is dithered and a level is left alone', async () => {
      const { picture, context } = await setUp(FLOAT);
      const ramp = defineFilter({ name: 'ramp', glsl: 'return vec3(100.0 + 2.0 * uv.x) / 255.0;' });
      const graded = (await picture(flat(320, 32, [0, 0, 0]))).pipe(ramp());
      await context.prepare(graded);
      expect((await growth(context, () => capture(graded))).programsLinked).toBe(0);
      for (const { data } of [await capture(graded), await captureFrame(graded)]) {
        for (let x = 0; x < 320; x += 16)
          expect(
            Math.abs(
              statisticsOf(slice({ width: 320, height: 32, data }, [x, 0, 16, 32])).mean -
                100 -
                (x + 8) / 160,
            ),
          ).toBeLessThan(0.15);
      }
      const source = await picture(translucent(paint(256, 8, (x) => [x, 255 - x, 255])));
      context.fuse = false;
      expectNear(await stored(source.pipe(brightness())), await stored(source), 0);
    });

    test('16 bits are for PNG alone, and one that is cut short is refused', async () => {
      const photo = await opened(FLOAT, 'deepPng');
      await expectError(
        () => captureBlob(photo, { type: 'image/jpeg', bitDepth: 16 }),
        'UNSUPPORTED',
        /16 bits/,
      );
      const cut = (await fileOf('deepPng')).slice(0, -60);
      await expectError(async () => (await setUp(FLOAT)).picture(cut), 'DECODE_FAILED', /not an image/);
    });
  });

  describe('EXIF', () => {
    test.for(types.filter((type) => type !== 'image/tiff'))(
      '%s carries none by default, and a location only if asked',
      async (type) => {
        const photo = await opened({}, 'camera', 'jpeg');
        expect((await inspect(await captureBlob(photo, { type }))).exif).toBeUndefined();
        const blob = await captureBlob(photo, { type, exif: photo.exif });
        const file = await inspect(blob);
        expect([file.width, file.height, file.orientation ?? 1]).toEqual([16, 48, 1]);
        expect(file.exif).toMatch(/Pinhole Works.*Fifty prime/s);
        expect(await blob.text()).not.toMatch(/Home datum|Private note/);
        expect(
          (await inspect(await captureBlob(photo, { type, exif: photo.exif, keepLocation: true }))).exif,
        ).toMatch('Home datum');
      },
    );

    test.for(['png', 'webp'])('it is found in a %s', async (format) => {
      expect(new TextDecoder().decode((await opened({}, 'camera', format)).exif)).toMatch(
        /^II\*.*Fifty prime/s,
      );
    });

    test('a picture with none has none, and other bytes are refused', async () => {
      const photo = await opened({}, 'gamma');
      expect(photo.exif).toBeUndefined();
      await expectError(
        () => captureBlob(photo, { exif: new Uint8Array(20) }),
        'INVALID_METADATA',
        /TIFF header/,
      );
    });
  });

  describe('files as they come', () => {
    test.for(['sized.svg', 'viewbox-only.svg'])('%s, as bytes', async (name) => {
      expectNear(await capture(await opened({}, name)), flat(200, 100, [255, 0, 0]), 0);
    });

    test('an SVG with one side takes the other from its viewBox', async () => {
      const svg =
        '<?xml version="1.0"?><svg xmlns="http://www.w3.org/2000/svg" width="40px" viewBox="0,0,2,1"><path d="M0 0h2v1H0z"/></svg>';
      expectNear(await capture(await (await setUp()).picture(new Blob([svg]))), flat(40, 20, [0, 0, 0]), 0);
    });

    test('HEIC, with its profile and its EXIF', async () => {
      for (const [options, convert] of [
        [{}, (color) => color],
        [P3, srgbToP3],
      ]) {
        const photo = await (await setUp(options)).picture(await fileOf('p3.heic'), heic);
        expectNear(
          slice(await capture(photo), [8, 8, 48, 48]),
          mapColors(flat(48, 48, [200, 100, 50]), convert),
          2,
        );
        expect(new TextDecoder().decode(photo.exif)).toMatch('Framepipe');
      }
    });
  });
}
