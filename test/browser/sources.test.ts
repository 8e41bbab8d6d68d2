import { capture, captureBlob, Display, FrameSource, Movie, TextureSource } from 'framepipe';
import { brightness, lowPass, normalBlend, solidColorGenerator } from 'framepipe/filters';
import { describe, expect, test, vi } from 'vitest';
import { commands } from 'vitest/browser';
import { maxDifference, psnr } from '../support/compare.js';
import { chain, expectError, identity, recorder } from '../support/graph.js';
import { flat, letterF, mirror, slice, turnClockwise } from '../support/images.js';
import { canvasWith, createCanvas, encodeMovie, pixelsOf, setUp, toImageData } from '../support/page.js';
import { event } from '../support/waiting.js';
import { flatI420, i420Init, toI420 } from '../support/yuv.js';

const F = letterF(16);

function videoFrame(planes, init) {
  return new VideoFrame(Uint8Array.from(planes.flatMap((plane) => [...plane])), { timestamp: 0, ...init });
}

const greyFrame = (level, timestamp = 0) =>
  videoFrame(
    flatI420(4, 4, [level, 128, 128]),
    i420Init({ width: 4, height: 4 }, { timestamp, colorSpace: { matrix: 'bt709', fullRange: true } }),
  );

async function imageElement(blob) {
  return Object.assign(new Image(), { src: URL.createObjectURL(blob) });
}

function pushedAndClosed(source, frame, options) {
  source.push(frame, options);
  frame.close();
  return source;
}

const SOURCES = {
  'Picture from a URL': ({ picture }) => picture(canvasWith(F).toDataURL()),
  'Picture from an ImageBitmap': async ({ picture }) => picture(await createImageBitmap(toImageData(F))),
  'Picture from a canvas': ({ picture }) => picture(canvasWith(F)),
  'pushed bytes': ({ feed }) => feed(toI420(F), i420Init(F)),
  'a pushed canvas': ({ feed }) => feed(canvasWith(F)),
  'a pushed ImageData': ({ feed }) => feed(toImageData(F)),
  'a pushed ImageBitmap': async ({ feed }) =>
    pushedAndClosed(feed(), await createImageBitmap(toImageData(F))),
  'a YUV VideoFrame': ({ feed }) => pushedAndClosed(feed(), videoFrame(toI420(F), i420Init(F))),
  'an RGB VideoFrame': ({ feed }) => pushedAndClosed(feed(), new VideoFrame(canvasWith(F), { timestamp: 0 })),
  Movie: async ({ context }) => Movie.open(await encodeMovie([F], { options: ['-crf', '5'] }), { context }),
  TextureSource({ context }) {
    const { gl } = context;
    const [source, texture] = [new TextureSource({ context }), gl.createTexture()];
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.pixelStorei(gl.UNPACK_FLIP_Y_WEBGL, true);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, canvasWith(F));
    source.push(texture, { width: F.width, height: F.height, flipY: true });
    return source;
  },
};

test.for(Object.keys(SOURCES))('case 16: %s is upright through any chain, to every sink', async (name) => {
  for (const fuse of [true, false]) {
    const canvas = createCanvas(F.width, F.height);
    const world = setUp({ canvas, fuse });
    const { context } = world;
    const source = await SOURCES[name](world);
    const clear = solidColorGenerator({ context, color: [0, 0, 0, 0], outputSize: [F.width, F.height] });
    for (let count = 0; count <= 4; count++) {
      const filtered = chain(source, ...Array.from({ length: count }, () => identity()));
      const blend = filtered.pipe(normalBlend(), count % 2);
      clear.pipe(blend);
      const sinks = [
        new Display(canvas),
        new Display(createCanvas(F.width, F.height)),
        recorder({ pixels: true }),
      ].map((sink) => blend.pipe(sink));
      const results = [await capture(filtered), pixelsOf(await createImageBitmap(await captureBlob(blend)))];
      blend.invalidate();
      context.render();
      results.push(pixelsOf(canvas), pixelsOf(sinks[1].canvas), await sinks[2].frames.at(-1));
      // Subsampled chroma costs a little at the corners' edges. Any flip or turn scores under 10 dB.
      for (const result of results) expect(psnr(result, F)).toBeGreaterThan(30);
      blend.dispose();
    }
    context.dispose();
  }
});

test.for([1, 2, 3, 4, 5, 6, 7, 8])(
  'case 17: EXIF orientation %i, as a URL, a Blob and an <img>',
  async (orientation) => {
    const { picture } = setUp();
    const blob = new Blob([Uint8Array.fromBase64(await commands.exifLetterF(orientation))]);
    for (const source of [URL.createObjectURL(blob), blob, await imageElement(blob)]) {
      expect(psnr(await capture(await picture(source)), letterF(8))).toBeGreaterThan(40);
    }
  },
);

describe('Picture', () => {
  test('maxSize reduces it, alpha and all, under a smaller preview too', async () => {
    const color = [200, 100, 50, 204];
    const small = await capture(await setUp().picture(flat(120, 80, color), { maxSize: 30, previewSize: 9 }));
    expect([small.width, small.height, maxDifference(small, color) <= 2]).toEqual([30, 20, true]);
  });

  test('reads SVG', async () => {
    const svg =
      '<svg xmlns="http://www.w3.org/2000/svg" width="6" height="4"><rect width="6" height="4" fill="#0f0"/></svg>';
    expect(
      maxDifference(
        await capture(await setUp().picture(`data:image/svg+xml,${encodeURIComponent(svg)}`)),
        flat(6, 4, [0, 255, 0]),
      ),
    ).toBe(0);
  });

  test('bad input names its cause', async () => {
    const { picture } = setUp();
    const revoked = URL.createObjectURL(new Blob([]));
    URL.revokeObjectURL(revoked);
    await expectError(() => picture(revoked), 'LOAD_FAILED', /blob:/);
    await expectError(
      () => picture('/no-such-picture.png'),
      'LOAD_FAILED',
      /no-such-picture\.png answered 404/,
    );
    await expectError(() => picture(new Blob(['<html>'])), 'DECODE_FAILED', /not an image/);
    await expectError(() => picture(undefined), 'DECODE_FAILED', /not an image/);
  });
});

function colorDrawnFor(drawable) {
  const pen = createCanvas(1, 1).getContext('2d');
  pen.drawImage(drawable, 0, 0);
  return pen.getImageData(0, 0, 1, 1).data;
}

test('translucent drawables are premultiplied exactly once', async () => {
  const { context, feed, picture } = setUp();
  const image = toImageData(flat(4, 4, [200, 100, 0, 128]));
  const bitmaps = await Promise.all(
    ['none', 'premultiply'].map((premultiplyAlpha) => createImageBitmap(image, { premultiplyAlpha })),
  );
  const frames = [
    new VideoFrame(canvasWith(image), { timestamp: 0 }),
    new VideoFrame(image.data, { format: 'RGBA', codedWidth: 4, codedHeight: 4, timestamp: 0 }),
  ];
  for (const drawable of [image, canvasWith(image), ...bitmaps, ...frames]) {
    // A browser that itself draws straight bytes as premultiplied has lost track of which they are.
    const isLost = [bitmaps[0], frames[1]].includes(drawable) && colorDrawnFor(drawable)[1] > 150;
    const reduced =
      isLost || (await picture(drawable, { previewSize: 2 })).pipe(new Display(createCanvas(2, 2)));
    context.render();
    if (!isLost) expect(maxDifference(pixelsOf(reduced.canvas), [200, 100, 0, 128])).toBeLessThanOrEqual(2);
    for (const source of isLost ? [] : [feed(drawable), await picture(drawable)]) {
      expect(
        maxDifference(await capture(source, { premultiplied: true }), [100, 50, 0, 128]),
        String(drawable),
      ).toBeLessThanOrEqual(1);
    }
    drawable.close?.();
  }
});

describe('VideoFrames', () => {
  test('land in order, and each capture sees the graph as it stood at its call', async () => {
    const source = setUp().feed();
    const filter = source.pipe(brightness());
    const target = source.pipe(recorder());
    const captures = [];
    for (const frame of [1, 2, 3]) {
      if (frame === 3) source.push(flat(4, 4, [30, 30, 30]), { timestamp: 3e6 });
      else pushedAndClosed(source, greyFrame(10 * frame, frame * 1e6));
      captures.push(capture(filter.set({ brightness: frame / 255 })));
    }
    filter.set({ brightness: 1 });
    expect((await Promise.all(captures)).map(({ data }) => data[0])).toEqual([11, 22, 33]);
    expect(target.times).toEqual([1, 2, 3]);
  });

  test('history sees each of them', async () => {
    const source = setUp().feed();
    const filter = source.pipe(lowPass());
    for (const level of [0, 200, 200]) pushedAndClosed(source, greyFrame(level));
    expect(maxDifference(await capture(filter), [150, 150, 150])).toBe(0);
  });

  test.for(['planes', 'whole'])('keep their crop, rotation and pixel aspect (%s)', async (videoFrames) => {
    const source = new FrameSource({ context: setUp().context, videoFrames });
    const init = i420Init(F, {
      colorSpace: { matrix: 'smpte170m', primaries: 'bt709', transfer: 'iec61966-2-1', fullRange: false },
    });
    const cases = [
      [{ visibleRect: { x: 16, y: 16, width: 64, height: 96 } }, slice(F, [16, 16, 64, 96])],
      ...('rotation' in VideoFrame.prototype
        ? [
            [{ rotation: 90 }, turnClockwise(F)],
            [{ rotation: 180 }, turnClockwise(F, 180)],
            [{ flip: true }, mirror(F)],
            [{ rotation: 270, flip: true }, mirror(turnClockwise(F, 270))],
          ]
        : []),
      [{ displayWidth: 2 * F.width, displayHeight: F.height }, F],
    ];
    for (const [extra, expected] of cases) {
      const plain = videoFrame(toI420(F), init);
      pushedAndClosed(source, new VideoFrame(plain, extra));
      plain.close();
      expect(
        psnr(await capture(source, { size: [expected.width, expected.height] }), expected),
        JSON.stringify(extra),
      ).toBeGreaterThan(25);
    }
    expect(source.width).toBe(2 * F.width);
  });

  test('take their tags from a VideoColorSpace, and keep those that are left undefined', async () => {
    const source = setUp().feed();
    const limited = new VideoColorSpace({ fullRange: false });
    const levelWith = async (colorSpace) =>
      (await capture(pushedAndClosed(source, greyFrame(16), { colorSpace }))).data[0];
    expect([await levelWith(limited), await levelWith({ fullRange: undefined })]).toEqual([0, 16]);
  });

  test('are all closed, and pending captures settle, when the source is disposed', async () => {
    const source = setUp().feed();
    const clone = vi.spyOn(VideoFrame.prototype, 'clone');
    for (let frame = 0; frame < 20; frame++) pushedAndClosed(source, greyFrame(frame));
    const pending = capture(source);
    source.dispose();
    await expectError(() => pending, 'DISPOSED', /FrameSource/);
    await expect
      .poll(() => clone.mock.results.map(({ value }) => value.format))
      .toEqual(Array(20).fill(null));
    clone.mockRestore();
  });

  test('case 23: of a thousand, all are closed, be they shown, dropped in a lost context or too late', async () => {
    const { context, feed } = setUp();
    const source = feed();
    const clone = vi.spyOn(VideoFrame.prototype, 'clone');
    const push = (count) => Array.from({ length: count }, () => pushedAndClosed(source, greyFrame(9)));
    push(100);
    await capture(source);
    push(450);
    const lost = event(context, 'lost');
    context.gl.getExtension('WEBGL_lose_context').loseContext();
    await lost;
    push(450);
    source.dispose();
    const late = greyFrame(0);
    await expectError(() => source.push(late), 'DISPOSED', /FrameSource/);
    late.close();
    await expect
      .poll(() => clone.mock.results.filter(({ value }) => !value.format).length, { timeout: 60_000 })
      .toBe(1000);
    clone.mockRestore();
  });

  test('a closed one is refused', async () => {
    const [source, frame] = [setUp().feed(), greyFrame(0)];
    frame.close();
    await expectError(() => source.push(frame), 'INVALID_FRAME', /closed/);
  });
});
