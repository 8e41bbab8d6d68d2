import { capture, captureBlob, Display } from 'framepipe';
import { gaussianBlur, sepia } from 'framepipe/filters';
import { expect, test, vi } from 'vitest';
import { maxDifference } from '../support/compare.js';
import { chain, expectError, identity } from '../support/graph.js';
import { flat, letterF, noise, paint } from '../support/images.js';
import { createCanvas, ffmpeg, pixelsOf, setUp } from '../support/page.js';

test('case 31: any node gives full size, with or without a view, and the view is undisturbed', async () => {
  const canvas = createCanvas(400, 300);
  const { context, picture } = setUp({ canvas });
  const image = paint(4000, 3000, (x, y) => [x % 251, y % 241, (x + y) % 2]);
  const middle = (await picture(new ImageData(image.data, 4000), { previewSize: 800 })).pipe(identity());
  expect(maxDifference(await capture(middle), image)).toBe(0);
  const display = chain(middle, sepia(), new Display(canvas));
  context.render();
  const before = pixelsOf(canvas);
  const later = capture(middle);
  expect(maxDifference(pixelsOf(canvas), before)).toBe(0);
  expect(maxDifference(await later, image)).toBe(0);
  expect(context.explain(display).passes).toHaveLength(1);
});

test('tiles work from a bitmap too', async () => {
  const image = noise(600, 500);
  const [whole, tiled] = await Promise.all(
    [undefined, 256].map(async (maxTextureSize) =>
      capture((await setUp({ maxTextureSize }).picture(image)).pipe(gaussianBlur())),
    ),
  );
  expect(maxDifference(whole, tiled)).toBeLessThanOrEqual(1);
});

test('case 41: readback does not block', async () => {
  const { context, feed } = setUp();
  const { gl } = context;
  const [reads, copies] = [vi.spyOn(gl, 'readPixels'), vi.spyOn(gl, 'getBufferSubData')];
  const pending = capture(feed(letterF()));
  expect([reads.mock.calls.map((call) => call.at(-1)), copies.mock.calls]).toEqual([[0], []]);
  expect(maxDifference(await pending, letterF())).toBe(0);
});

test('a PNG keeps faint colours exactly, a JPEG gets a matte, and a substituted type is an error', async () => {
  const { feed } = setUp();
  // Large enough to be written in several strips.
  const image = noise(700, 500, { alpha: (next) => 0.02 + next() / 4 });
  const source = feed(image);
  const png = await (await captureBlob(source)).arrayBuffer();
  const decode = '-err_detect crccheck+explode -f image2pipe -i - -f rawvideo -pix_fmt rgba out.rgba'.split(
    ' ',
  );
  expect(maxDifference({ ...image, data: await ffmpeg([decode], png) }, image)).toBe(0);

  source.push(flat(16, 16, [255, 0, 0, 128]));
  const jpeg = await captureBlob(source, { type: 'image/jpeg', quality: 1, matte: [0, 0, 1] });
  expect(maxDifference(pixelsOf(await createImageBitmap(jpeg)), [128, 0, 127])).toBeLessThanOrEqual(2);
  await expectError(() => captureBlob(source, { type: 'image/tiff' }), 'UNSUPPORTED', /image\/tiff/);
});
