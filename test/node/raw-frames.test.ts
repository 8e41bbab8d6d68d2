import { capture, captureFrame, defineFilter, draw, FrameSink, Movie, Scene } from 'framepipe';
import { brightness, crop, flip, gaussianBlur, look, sepia, sharpen, vignette } from 'framepipe/filters';
import { describe, expect, test } from 'vitest';
import { maxDifference, psnr } from '../support/compare.js';
import { ffmpeg } from '../support/ffmpeg.js';
import { chain, expectError, growth } from '../support/graph.js';
import { setUp } from '../support/headless.js';
import { flat, letterF, noise, paint, pixelAt, smooth } from '../support/images.js';
import { dice } from '../support/redraw.js';
import { spyOn } from '../support/stubs.js';

/** The planes by the standards' equations, with chroma on the left column of each block. */
function reference(image, format, [kr, kb], fullRange) {
  const [black, lumaSpan, chromaSpan] = fullRange ? [0, 255, 255] : [16, 219, 224];
  const luma = ([red, green, blue]) => (kr * red + (1 - kr - kb) * green + kb * blue) / 255;
  const [y, u, v] = [[], [], []];
  for (let row = 0; row < image.height; row++) {
    for (let column = 0; column < image.width; column++) {
      y.push(black + lumaSpan * luma(pixelAt(image, column, row)));
      if (row % 2 || column % 2) continue;
      const taps = [-1, 0, 0, 1].flatMap((dx) => [0, 1].map((dy) => pixelAt(image, column + dx, row + dy)));
      const mean = [0, 1, 2].map((channel) => taps.reduce((sum, pixel) => sum + pixel[channel] / 8, 0));
      u.push(128 + (chromaSpan * (mean[2] / 255 - luma(mean))) / (2 - 2 * kb));
      v.push(128 + (chromaSpan * (mean[0] / 255 - luma(mean))) / (2 - 2 * kr));
    }
  }
  return [...y, ...(format === 'I420' ? [...u, ...v] : u.flatMap((value, index) => [value, v[index]]))];
}

/** How far a node's I420 is from that of its captured picture, which has been rounded once already. */
async function errorOf(node) {
  const expected = reference(await capture(node), 'I420', [0.2126, 0.0722], false);
  const { data } = await captureFrame(node, { format: 'I420' });
  expect(data.length).toBe(expected.length);
  return expected.reduce((worst, value, index) => Math.max(worst, Math.abs(value - data[index])), 0);
}

describe('captureFrame', () => {
  test.for(['I420', 'NV12'])('%s matches the equations at any size, matrix and range', async (format) => {
    const { feed } = await setUp();
    for (const [width, height] of [
      [16, 8],
      [18, 6],
      [13, 7],
      [3, 2],
      [1, 1],
    ]) {
      const image = noise(width, height);
      const source = feed(image);
      for (const [matrix, weights] of [
        ['bt709', [0.2126, 0.0722]],
        ['smpte170m', [0.299, 0.114]],
      ]) {
        for (const fullRange of [false, true]) {
          const { data, colorSpace } = await captureFrame(source, { format, matrix, fullRange });
          const expected = reference(image, format, weights, fullRange);
          expect([data.length, colorSpace]).toMatchObject([expected.length, { matrix, fullRange }]);
          expect(Math.max(...expected.map((value, index) => Math.abs(value - data[index])))).toBeLessThan(
            0.6,
          );
        }
      }
    }
  });

  const slope = defineFilter({ name: 'slope', glsl: 'return image.rgb * dFdx(uv.x) * imageSize.x;' });
  const mipmaps = defineFilter({
    name: 'mipmaps',
    build: (_, [image]) => draw({ name: 'mipmaps', inputs: { image }, format: 'rgba8mip' }),
  });
  test.for([
    ['mipmaps', () => [mipmaps()], 3],
    ['windows and places', () => [crop({ cropRegion: [0.1, 0.2, 0.7, 0.5] }), flip(), vignette()], 1],
    ['a table', () => [look()], 1],
    ["a blur's last pass", () => [gaussianBlur({ blurRadiusInPixels: 1 }), sepia()], 4],
    ['neighbours', () => [sharpen()], 3],
    ['derivatives', () => [slope(), sepia()], 2],
  ])('YUV is that of the captured picture, through %s', async ([, filters, draws]) => {
    const { context, feed } = await setUp();
    const source = feed(noise(30, 10));
    const end = chain(source, ...filters());
    expect(await errorOf(end)).toBeLessThan(1);
    source.invalidate();
    expect(await growth(context, () => captureFrame(end, { format: 'I420' }))).toMatchObject({ draws });
  });

  test('an enlarged picture is interpolated by the equations, at any ratio and place', async () => {
    const { feed } = await setUp();
    const { next, below } = dice(7);
    const whole = (from, to) => from + below(to - from + 1);
    const stretch = defineFilter({
      name: 'stretch',
      params: { size: { type: 'size', default: [1, 1] }, shift: { type: 'number', default: 0 } },
      build: ({ size, shift }, [image]) =>
        draw({ name: 'stretch', size, inputs: { image: { image, window: [shift, shift, 1, 1] } } }),
    });
    for (let turn = 0; turn < 40; turn++) {
      const image = noise(whole(1, 9), whole(1, 9), { seed: turn });
      const ratio = [2, 4, 8, 6][turn];
      const sideOf = (side) => (ratio ? ratio * side : whole(2 * side, 60));
      const [size, shift] = [[sideOf(image.width), sideOf(image.height)], turn % 5 === 4 ? next() / 4 : 0];
      const colorAt = (x, y) => {
        const [u, v] = [x, y].map(
          (at, axis) => ((at + 0.5) / size[axis] + shift) * [image.width, image.height][axis] - 0.5,
        );
        const [left, top] = [Math.floor(u), Math.floor(v)];
        const weighted = (channel, dx, dy) =>
          pixelAt(image, left + dx, top + dy)[channel] * Math.abs((1 - dx - u + left) * (1 - dy - v + top));
        return [0, 1, 2].map(
          (at) => weighted(at, 0, 0) + weighted(at, 1, 0) + weighted(at, 0, 1) + weighted(at, 1, 1),
        );
      };
      const expected = reference(paint(...size, colorAt), 'I420', [0.2126, 0.0722], false);
      const { data } = await captureFrame(feed(image).pipe(stretch({ size, shift })), { format: 'I420' });
      // An odd size is left to llvmpipe, which rounds after each axis.
      const limit = size[0] % 2 || size[1] % 2 ? 2.5 : 1.1;
      expect(
        Math.max(...expected.map((value, index) => Math.abs(value - data[index]))),
        `${size}`,
      ).toBeLessThan(limit);
    }
  });

  test.for([
    [32, 18, [], [8, 8]],
    [32, 18, [vignette], [8, 8]],
    [32, 18, [flip], [32, 16]],
    [36, 10, [], [9, 9]],
    [30, 18, [], [30, 15]],
  ])(
    "a %i×%i movie's frame gives the same YUV as its planes, pushed",
    async ([width, height, more, uploaded]) => {
      const { context, feed } = await setUp();
      const planes = Buffer.from(
        noise(width, height)
          .data.filter((_, at) => at % 4 < 3)
          .slice(0, 1.5 * width * height),
      );
      const args = `-f rawvideo -pix_fmt yuv420p -s ${width}x${height} -i - -qp 0 -colorspace bt709 in.mp4`;
      const movie = await Movie.open(ffmpeg([args.split(' ')], planes), { context });
      const pushed = feed(planes, {
        format: 'I420',
        codedWidth: width,
        codedHeight: height,
        colorSpace: { matrix: 'bt709' },
      });
      const read = (source) =>
        captureFrame(chain(source, ...[brightness, ...more].map((make) => make())), { format: 'I420' });
      const upload = spyOn(context.gl, 'texSubImage2D');
      expect((await read(movie)).data).toEqual((await read(pushed)).data);
      // Unscaled planes go up four bytes to a texel, if their rows allow it.
      expect(upload.mock.calls.map((call) => call[4])).toEqual(uploaded);
    },
  );

  test("a scene's YUV has the layers that lie over its picture, wherever they move", async () => {
    const { context, feed } = await setUp();
    const [width, height] = [642, 362];
    const scene = new Scene({ context, width, height, background: [0, 0, 1] });
    const video = feed(smooth(width, height).data, {
      format: 'RGBX',
      codedWidth: width,
      codedHeight: height,
    });
    const base = scene.add(video.pipe(sepia()));
    const title = scene.add(feed(noise(41, 15)), { x: 7, y: 9, opacity: 0.5 });
    scene.add(feed(letterF()), { x: 500, y: 300, rotation: 30, blendMode: 'multiply' });
    for (const change of [
      () => {},
      () => title.set({ x: 490, y: 295 }),
      () => title.set({ x: 620, y: -5 }),
      () => title.set({ x: 700 }),
      () => title.set({ x: 0, y: 0, width, height, fit: 'fill' }),
      () => base.set({ x: 30 }),
      () => title.set({ width: 41, height: 15 }),
      () => base.set({ x: 0 }),
    ]) {
      change();
      video.invalidate();
      expect(await errorOf(scene)).toBeLessThan(1);
    }
  });

  test.for(['RGBA', 'I420', 'NV12'])('%s can be pushed back as it is', async (format) => {
    const { feed } = await setUp({ precision: 'float16' });
    const image = smooth(62, 47);
    const frame = await captureFrame(feed(image), { format });
    expect(psnr(await capture(feed(frame.data, frame)), image)).toBeGreaterThan(43);
  });

  test('RGBA has straight alpha, and YUV is flattened onto the background', async () => {
    const { feed } = await setUp();
    const source = feed(flat(4, 4, [255, 255, 255, 64]));
    expect([...(await captureFrame(source)).data.subarray(0, 4)]).toEqual([255, 255, 255, 64]);
    const grey = { format: 'I420', fullRange: true };
    expect((await captureFrame(source, grey)).data[0]).toBe(64);
    expect((await captureFrame(source, { ...grey, background: [1, 1, 1] })).data[0]).toBe(255);
  });

  test('fits a picture of another shape', async () => {
    const { feed } = await setUp();
    const source = feed(paint(8, 4, (x) => (x < 2 || x > 5 ? [255, 0, 0] : [0, 255, 0])));
    const read = async (options) => {
      const { data, codedWidth, codedHeight } = await captureFrame(source, options);
      return { data, width: codedWidth, height: codedHeight };
    };
    expect(maxDifference(await read({ size: [4, 4], fit: 'cover' }), [0, 255, 0])).toBe(0);
    const boxed = await read({ size: [8, 8], background: [0, 0, 1] });
    expect([pixelAt(boxed, 0, 1), pixelAt(boxed, 0, 2)]).toEqual([
      [0, 0, 255, 255],
      [255, 0, 0, 255],
    ]);
  });

  test('a run of frames takes one draw, and is planned once', async () => {
    const { context, feed } = await setUp();
    const source = feed(letterF());
    const look = source.pipe(sepia()).pipe(brightness({ brightness: 0.1 }));
    await captureFrame(look, { format: 'I420' });
    const grown = await growth(context, async () => {
      source.push(letterF());
      await captureFrame(look, { format: 'I420' });
    });
    expect(grown).toMatchObject({ draws: 1, plans: 0, programsLinked: 0 });
  });

  test('a reduced picture is read at full size, and leaves nothing behind', async () => {
    const { context, picture } = await setUp();
    const look = (await picture(smooth(64, 32), { previewSize: 16 })).pipe(sepia());
    for (const size of [undefined, [32, 16], undefined]) {
      expect((await captureFrame(look, { format: 'I420', size })).codedWidth).toBe(size?.[0] ?? 64);
      expect(context.stats.bytesInUse).toBe(0);
    }
  });

  test('bad input is named', async () => {
    const { feed } = await setUp();
    await expectError(() => captureFrame(feed(), {}), 'NO_FRAME', /no frame yet/);
    await expectError(() => captureFrame(feed(letterF()), { format: 'YUY2' }), 'INVALID_ARGUMENT', /'NV12'/);
    await expectError(() => new FrameSink({ size: [0, 4] }), 'INVALID_ARGUMENT', /size/);
  });
});

test('a FrameSink gives every frame of a burst, in order, with its timestamp', async () => {
  const source = (await setUp()).feed();
  const sink = source.pipe(new FrameSink({ format: 'NV12', fullRange: true, size: [4, 2] }));
  const seen = [];
  sink.on('frame', ({ data, timestamp }) => seen.push([data.length, data[0], timestamp]));
  const levels = Array.from({ length: 50 }, (_, index) => index * 5);
  for (const level of levels) source.push(flat(16, 8, [level, level, level]), { timestamp: level * 33_333 });
  await sink.flush();
  expect([seen, sink.dropped]).toEqual([levels.map((level) => [12, level, level * 33_333]), 0]);
});
