import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { capture, captureBlob } from 'framepipe';
import { crop, gaussianBlur, normalBlend, resize, rotate, sharpen, vignette } from 'framepipe/filters';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { maxDifference, psnr } from '../support/compare.js';
import { exifJpeg } from '../support/exif.js';
import { chain, expectError, growth, identity, recorder } from '../support/graph.js';
import { setUp } from '../support/headless.js';
import { flat, letterF, levelsOf, noise, paint, photo, slice, smooth } from '../support/images.js';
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

  test('maxSize reduces files and pixels alike, upright, and never enlarges', async () => {
    const { picture } = await setUp();
    const image = smooth(240, 160);
    const expected = await capture(chain(await picture(image), resize({ width: 60 })));
    for (const source of [image, await toPng(image), await exifJpeg(image, 6)]) {
      const small = await capture(await picture(source, { maxSize: [60, 50], previewSize: 20 }));
      expect([small.width, small.height, psnr(small, expected) > 40]).toEqual([60, 40, true]);
    }
    expect(await picture(await toPng(image), { maxSize: 999 })).toMatchObject({ width: 240, height: 160 });
    await expectError(() => picture(image, { maxSize: 0 }), 'INVALID_ARGUMENT', /maxSize/);
  });

  test('maxSize keeps the colour under transparent pixels out of their neighbours', async () => {
    const stripes = paint(64, 8, (x) => (x % 2 ? [255, 0, 0, 255] : [0, 255, 0, 0]));
    const small = await capture(await (await setUp()).picture(await toPng(stripes), { maxSize: 16 }));
    expect(maxDifference(slice(small, [4, 0, 8, 2]), [255, 0, 0, 128])).toBeLessThanOrEqual(2);
  });

  test('pictures that are shrunk at the same time keep their own pixels', async () => {
    const { picture } = await setUp();
    const colors = [10, 120, 240].map((level) => [level, 255 - level, 77]);
    for (let round = 0; round < 2; round++) {
      const loaded = await Promise.all(
        colors.map((color) => picture(flat(400, 300, color), { maxSize: 40 })),
      );
      for (const [index, each] of loaded.entries())
        expect(maxDifference(await capture(each), colors[index])).toBe(0);
    }
  });

  test('an opaque picture that nothing changes is captured with no upload and no draw', async () => {
    const { picture, context } = await setUp();
    const image = photo(64, 48);
    const source = await picture(image);
    (await capture(source)).data.fill(0);
    expect(maxDifference(await capture(source), image)).toBe(0);
    expect(maxDifference(await decode(await captureBlob(source)), image)).toBe(0);
    expect(context.stats).toMatchObject({ uploads: 0, draws: 0 });

    const region = [8, 4, 16, 12];
    expect(maxDifference(await capture(source, { region, size: [16, 12] }), slice(image, region))).toBe(0);
    const red = await picture(flat(4, 4, [255, 0, 0]));
    expect(
      maxDifference(await capture(red, { colorSpace: 'display-p3' }), [234, 51, 35]),
    ).toBeLessThanOrEqual(1);
  });

  test('bytes may be reused as soon as the call returns', async () => {
    const [{ picture }, png] = [await setUp(), await toPng(letterF())];
    const loading = picture(png);
    png.fill(0);
    expect(maxDifference(await capture(await loading), letterF())).toBe(0);
  });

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

  test('fills an array that it is given, whole or in tiles, and nothing around it', async () => {
    for (const maxTextureSize of [undefined, 256]) {
      const image = noise(300, 20);
      const source = await (await setUp({ maxTextureSize })).picture(image);
      const around = new Uint8Array(image.data.length + 6).fill(7);
      for (const node of [source, source.pipe(identity())]) {
        const result = await capture(node, { into: around.subarray(3, -3).fill(0) });
        expect([result.data.buffer === around.buffer, maxDifference(result, image)]).toEqual([true, 0]);
        expect([...around.subarray(0, 3), ...around.subarray(-3)]).toEqual(Array(6).fill(7));
      }
      await expectError(() => capture(source, { into: around }), 'INVALID_ARGUMENT', /needs 24000/);
      await expectError(() => capture(source, { into: new Int8Array(24000) }), 'INVALID_ARGUMENT', /into/);
    }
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

  test('files that are made together keep their own pixels, and only a translucent one has alpha', async () => {
    const source = (await setUp()).feed(flat(8, 8, [9, 9, 9]));
    await captureBlob(source);
    const colors = [
      [255, 0, 0, 255],
      [0, 255, 0, 255],
      [0, 0, 255, 51],
    ];
    const blobs = await Promise.all(
      colors.map((color) => (source.push(flat(8, 8, color)), captureBlob(source))),
    );
    for (const [index, blob] of blobs.entries()) {
      expect(maxDifference(await decode(blob), colors[index])).toBe(0);
      expect((await sharp(await blob.arrayBuffer()).metadata()).hasAlpha).toBe(index === 2);
    }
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
