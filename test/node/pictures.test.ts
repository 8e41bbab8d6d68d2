import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { capture, captureBlob } from 'framepipe';
import { crop, gaussianBlur, normalBlend, rotate, sharpen, vignette } from 'framepipe/filters';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { maxDifference, psnr } from '../support/compare.js';
import { exifJpeg } from '../support/exif.js';
import { chain, expectError, growth, recorder } from '../support/graph.js';
import { setUp } from '../support/headless.js';
import { flat, letterF, levelsOf, noise, paint, photo, slice } from '../support/images.js';
import { scratchFolder } from '../support/written.js';

const toPng = ({ width, height, data }) =>
  sharp(data, { raw: { width, height, channels: 4 } })
    .png()
    .toBuffer();

async function decode(blob) {
  const { data, info } = await sharp(await blob.arrayBuffer())
    .ensureAlpha()
    .raw()
    .toBuffer({ resolveWithObject: true });
  return { ...info, data };
}

describe('loading', () => {
  test('from a path, a file URL, a data URL, a Blob and bytes', async () => {
    const { picture } = await setUp();
    const folder = scratchFolder();
    const [path, png] = [join(folder, 'f.png'), await toPng(letterF())];
    await writeFile(path, png);
    for (const source of [
      path,
      pathToFileURL(path),
      `data:image/png;base64,${png.toString('base64')}`,
      new Blob([png]),
      png,
      new Uint8Array(png).buffer,
    ]) {
      expect(maxDifference(await capture(await picture(source)), letterF())).toBe(0);
    }
  });

  test.for([1, 2, 3, 4, 5, 6, 7, 8])(
    'case 17: EXIF orientation %i comes out upright',
    async (orientation) => {
      const { picture } = await setUp();
      expect(
        psnr(await capture(await picture(await exifJpeg(letterF(8), orientation))), letterF(8)),
      ).toBeGreaterThan(40);
    },
  );

  test('grey and 16-bit files', async () => {
    const { picture } = await setUp();
    const grey = sharp(await toPng(flat(3, 2, [90, 90, 90])));
    for (const space of ['b-w', 'grey16', 'rgb16']) {
      expect(
        maxDifference(
          await capture(await picture(await grey.clone().toColourspace(space).png().toBuffer())),
          [90, 90, 90],
        ),
      ).toBe(0);
    }
  });

  test('bad input names its cause', async () => {
    const { picture } = await setUp();
    await expectError(() => picture('no/such.png'), 'LOAD_FAILED', /no\/such\.png/);
    await expectError(() => picture(Buffer.from('<html>')), 'DECODE_FAILED', /not an image/);
    await expectError(
      async () => picture((await toPng(noise(99, 99))).subarray(0, 9000)),
      'DECODE_FAILED',
      /whole/,
    );
    await expectError(() => picture(42), 'INVALID_ARGUMENT', /42/);
    await expectError(() => picture(flat(1, 1, []), { previewSize: 0 }), 'INVALID_ARGUMENT', /previewSize/);
    await expectError(() => picture(flat(1, 1, []), { signal: AbortSignal.abort() }), 'ABORTED', /aborted/);
    await expectError(
      () => picture(Buffer.from('<svg xmlns="http://www.w3.org/2000/svg" width="30000" height="30000"/>')),
      'TOO_LARGE',
      /30000×30000/,
    );
  });
});

describe('capture', () => {
  test('gives the graph as it stood at the call', async () => {
    const source = (await setUp()).feed(flat(4, 4, [1, 1, 1]));
    const first = capture(source);
    source.push(flat(4, 4, [2, 2, 2]));
    source.dispose();
    expect(maxDifference(await first, [1, 1, 1])).toBe(0);
  });

  test('a region is that part of the whole', async () => {
    const last = chain(
      await (await setUp()).picture(photo(200, 150)),
      sharpen({ sharpness: 1 }),
      gaussianBlur({ blurRadiusInPixels: 5 }),
      vignette(),
    );
    const region = [90, 41, 33, 57];
    expect(
      maxDifference(await capture(last, { region }), slice(await capture(last), region)),
    ).toBeLessThanOrEqual(1);
    await expectError(() => capture(last, { region: [190, 0, 20, 20] }), 'INVALID_ARGUMENT', /200×150/);
    await expectError(() => capture(last, { sise: [1, 1] }), 'INVALID_ARGUMENT', /'sise'/);
  });

  test('a strong reduction averages instead of aliasing', async () => {
    const stripes = await (await setUp()).picture(paint(1024, 64, (x) => Array(3).fill(x % 4 ? 0 : 255)));
    expect(maxDifference(await capture(stripes, { size: [37, 5] }), [64, 64, 64])).toBeLessThanOrEqual(1);
  });

  test('targets get the preview, and a capture the full size with the same look', async () => {
    const { context, picture } = await setUp();
    const image = photo(800, 600);
    const source = await picture(image, { previewSize: 200 });
    const last = chain(
      source,
      gaussianBlur({ blurRadiusInPixels: 12 }),
      crop({ cropRegion: [0, 0, 0.5, 1] }),
    );
    const target = last.pipe(recorder({ pixels: true }));
    context.render();
    expect(maxDifference(await capture(source), image)).toBe(0);
    expect(await capture(last)).toMatchObject({ width: 400, height: 600 });
    expect(psnr(await target.frames[0], await capture(last, { size: [100, 150] }))).toBeGreaterThan(44);
  });

  test('repeated captures at full size, or at ever new sizes, pile nothing up', async () => {
    const { context, picture } = await setUp();
    for (const previewSize of [50, undefined]) {
      const last = (await picture(photo(200, 150), { previewSize })).pipe(gaussianBlur());
      for (const side of [8, 9]) await capture(last, { size: [side, side] });
      const again = async () => {
        for (const side of [10, 11, 12]) await capture(last, { size: [side, side] });
      };
      expect(await growth(context, again)).toMatchObject({ references: 0 });
    }
  });

  test('the preview of a picture past the texture limit has room to be turned', async () => {
    const { context, picture } = await setUp({ maxTextureSize: 256 });
    const target = chain(await picture(flat(300, 300, [9, 9, 9])), rotate({ angle: 45 }), recorder());
    context.render();
    expect(target.times).toHaveLength(1);
  });

  test('past the texture limit it runs in tiles, with no seam', async () => {
    const results = [];
    for (const maxTextureSize of [undefined, 256]) {
      const { picture } = await setUp({ maxTextureSize });
      const blend = chain(
        await picture(photo(701, 533)),
        sharpen({ sharpness: 1 }),
        gaussianBlur({ blurRadiusInPixels: 7 }),
        vignette(),
        normalBlend(),
      );
      (await picture(noise(30, 20, { alpha: () => 0.3 }))).pipe(blend);
      results.push(await capture(blend));
    }
    expect(maxDifference(...results)).toBeLessThanOrEqual(1);
  });
});

describe('captureBlob', () => {
  test('a PNG keeps straight colour under faint alpha', async () => {
    const image = noise(16, 16, { alpha: (next) => 0.02 + next() / 4 });
    expect(maxDifference(await decode(await captureBlob((await setUp()).feed(image))), image)).toBe(0);
  });

  test('a JPEG is flattened onto white, or onto its matte', async () => {
    const source = (await setUp()).feed(flat(16, 16, [255, 0, 0, 128]));
    expect(
      maxDifference(
        await decode(await captureBlob(source, { type: 'image/jpeg', quality: 1 })),
        [255, 127, 127],
      ),
    ).toBeLessThanOrEqual(1);
    const onBlack = await decode(
      await captureBlob(source, { type: 'image/jpeg', quality: 1, matte: [0, 0, 0] }),
    );
    expect([levelsOf(onBlack, 0), levelsOf(onBlack, 1)]).toEqual([[128], [0]]);
    await expectError(() => captureBlob(source, { type: 'image/bmp' }), 'UNSUPPORTED', /image\/bmp/);
  });
});
