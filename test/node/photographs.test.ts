import { capture, captureBlob } from 'framepipe';
import { generateTable, lut, toneCurve } from 'framepipe/filters';
import { expect, test } from 'vitest';
import { expectError, recorder } from '../support/graph.js';
import { setUp } from '../support/headless.js';
import { flat, levelsOf, photo, pixelAt } from '../support/images.js';
import { mapColors } from '../support/photo-reference.js';
import { expectNear, P3, testPhotographs } from '../support/photograph-suite.js';
import { BLOCKS } from '../support/photographs.js';
import { inspectPicture, pictureFile } from '../support/picture-files.js';

const inspect = async (blob) => inspectPicture(Buffer.from(await blob.arrayBuffer()));

testPhotographs({
  setUp,
  fileOf: pictureFile,
  inspect,
  types: ['image/png', 'image/jpeg', 'image/webp', 'image/avif'],
});

test('a TIFF keeps its depth and its profile, and takes a profile but no EXIF', async () => {
  const { picture } = await setUp({ precision: 'float16', ...P3 });
  const deep = await picture(await pictureFile('deepTiff'));
  const file = await inspect(await captureBlob(deep, { bitDepth: 16, colorSpace: 'srgb' }));
  expect(levelsOf(file, 0)).toHaveLength(266);
  const wide = await picture(await pictureFile('p3', 'tiff'));
  expectNear(await capture(wide), BLOCKS, 0);
  const written = await inspect(await captureBlob(wide, { type: 'image/tiff', quality: 1 }));
  expect(written.hasProfile).toBe(true);
  expectNear(flat(1, 1, pixelAt(written, 8, 8)), pixelAt(BLOCKS, 8, 8), 2);
  await expectError(
    () => captureBlob(wide, { type: 'image/tiff', exif: wide.exif }),
    'UNSUPPORTED',
    /no EXIF/,
  );
});

test('a CMYK JPEG goes through its profile', async () => {
  const pixels = await capture(await (await setUp()).picture(await pictureFile('cmyk')));
  // As Little CMS's jpgicc reads the file.
  expectNear(flat(1, 1, pixelAt(pixels, 40, 8)), [194, 94, 37]);
});

test("tables are larger than a context's lowest texture limit, on show and in tiles", async () => {
  const { context, picture } = await setUp({ maxTextureSize: 256 });
  const image = photo(300, 40);
  const negative = [
    [0, 1],
    [1, 0],
  ];
  const graded = (await picture(image))
    .pipe(toneCurve({ rgbCompositeControlPoints: negative }))
    .pipe(lut({ table: generateTable((color) => color.map((level) => level / 2), 41) }));
  const target = recorder();
  graded.addTarget(target);
  context.render();
  expect(target.times).toHaveLength(1);
  expectNear(
    await capture(graded),
    mapColors(image, (color) => color.map((level) => (1 - level) / 2)),
  );
});
