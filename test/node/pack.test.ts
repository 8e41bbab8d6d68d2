import { sepia } from 'framepipe/filters';
import { AlphaVideo, packAlphaVideo } from 'framepipe/player';
import { expect, test } from 'vitest';
import { maxDifference, psnr } from '../support/compare.js';
import { RGBA_OUTPUT } from '../support/ffmpeg-args.js';
import { ffmpeg } from '../support/ffmpeg.js';
import { giftMaker, grey, SOUND } from '../support/gifts.js';
import { expectError } from '../support/graph.js';
import { setUp } from '../support/headless.js';
import { flat, paint, pixelAt, premultiplied, slice } from '../support/images.js';
import { expectFrames, expectPacks, fading, INPUTS } from '../support/packing.js';
import { stored } from '../support/stored.js';
import { probe, saved } from '../support/written.js';

test.for(Object.keys(INPUTS))('%s becomes a gift that opens with no options', async (input) => {
  await expectPacks(input, (await setUp()).context, ffmpeg);
});

test("a VAP file is what Tencent's players expect, by ffmpeg's reading of it", async () => {
  const { context } = await setUp();
  const frames = fading(75, 51);
  const { file, metadata } = await packAlphaVideo(frames, { context, frameRate: 25, quality: 1 });
  const { videoW, videoH, rgbFrame, aFrame } = metadata.info;
  expect(metadata).toEqual({
    info: {
      v: 2,
      f: 4,
      w: 75,
      h: 51,
      fps: 25,
      videoW: 80,
      videoH: 112,
      rgbFrame: [0, 0, 75, 51],
      aFrame: [0, 56, 75, 51],
      isVapx: 0,
      orien: 0,
    },
  });
  const path = await saved(file);
  const { video, times } = probe(path);
  expect(video).toMatchObject({
    codec_name: 'h264',
    pix_fmt: 'yuv420p',
    width: videoW,
    height: videoH,
    color_space: 'bt709',
    color_range: 'tv',
  });
  expect(times).toEqual([0, 0.04, 0.08, 0.12]);
  const data = ffmpeg([['-i', path, '-frames:v', '1', ...RGBA_OUTPUT, 'out']]);
  const frame = { width: videoW, height: videoH, data };
  expect(psnr(slice(frame, rgbFrame), premultiplied(frames[0]))).toBeGreaterThan(34);
  expect(psnr(slice(frame, aFrame), grey(frames[0]))).toBeGreaterThan(40);

  // Android walks the boxes by their plain 32-bit sizes.
  const bytes = Buffer.from(await file.arrayBuffer());
  let at = 0;
  for (; bytes.toString('latin1', at + 4, at + 8) !== 'vapc'; at += bytes.readUInt32BE(at))
    expect(bytes.readUInt32BE(at)).toBeGreaterThanOrEqual(8);
  expect(JSON.parse(bytes.toString('utf8', at + 8, at + bytes.readUInt32BE(at)))).toEqual(metadata);
  expect(bytes.toString('latin1').match(/vapc|moov|mdat/g)).toEqual(['vapc', 'moov', 'mdat']);
});

test.for([0, 255])('side-by-side art that is all level %i opens as a gift', async (level) => {
  const { context } = await setUp();
  const frames = [paint(64, 48, (x) => [level, level, level, 4 * x])];
  const { file } = await packAlphaVideo(frames, {
    context,
    format: 'side-by-side',
    alphaSide: 'right',
    quality: 1,
  });
  const { info } = await expectFrames(file, frames, { context });
  expect(info).toMatchObject({ format: 'plain', layoutFrom: 'metadata', alphaSide: 'right', size: [64, 48] });
});

test("a side-by-side gift of 0.1.0's, which has no metadata, opens", async () => {
  const { context } = await setUp();
  const { info } = await AlphaVideo.open('docs/public/samples/room/hearts.mp4', { context });
  expect(info).toMatchObject({ layoutFrom: 'pixels', alphaSide: 'left', size: [360, 640] });
});

test('odd sizes, any side and a small mask', async () => {
  const { context } = await setUp();
  const frames = fading(75, 51, 2);
  const { file, metadata } = await packAlphaVideo(frames, {
    context,
    format: 'side-by-side',
    alphaSide: 'top',
    quality: 1,
  });
  await expectFrames(file, frames, { context, metadata });
  const small = await packAlphaVideo(frames, { context, alphaScale: 0.5, quality: 1 });
  expect((await expectFrames(small.file, frames, { context })).info.alphaRect.slice(2)).toEqual([38, 26]);
});

test('slots are written with their places and masks', async () => {
  const { context, picture } = await setUp();
  const mask = await picture(paint(16, 16, (x) => [255, 255, 255, x < 8 ? 255 : 0]));
  const slots = [
    {
      name: 'avatar',
      size: [16, 16],
      mask,
      at: ({ index }) => (index === 1 ? undefined : [8 * index + 0.2, 0, 16, 16]),
    },
    { name: 'name', type: 'text', size: [60, 12], at: [2, 20, 60, 12], color: '#FFAA00', bold: true },
  ];
  const { file } = await packAlphaVideo(Array(3).fill(flat(64, 32, [0, 0, 0, 0])), {
    context,
    slots,
    quality: 1,
  });
  const video = await AlphaVideo.open(file, {
    context,
    slots: { avatar: flat(1, 1, [255, 0, 0]), name: flat(1, 1, [0, 0, 255]) },
  });
  expect(video.info.slots[1]).toEqual({
    name: '[name]',
    type: 'text',
    width: 60,
    height: 12,
    fit: 'fill',
    color: '#FFAA00',
    bold: true,
  });
  for await (const { index } of video.frames()) {
    const expected = paint(64, 32, (x, y) => {
      if (y >= 20 && x >= 2 && x < 62) return [0, 0, 255, 255];
      return index !== 1 && y < 16 && x >> 3 === index ? [255, 0, 0, 255] : [0, 0, 0, 0];
    });
    expect(maxDifference(await stored(video), expected)).toBeLessThanOrEqual(16);
  }
});

test('a filtered gift is packed again, with its sound, at another rate', async () => {
  const { context } = await setUp();
  const source = await AlphaVideo.open(
    await giftMaker(ffmpeg).plain([100, 100, 100, 200], { frames: 12, ...SOUND }),
    { context },
  );
  const node = source.pipe(sepia());
  const { file } = await packAlphaVideo(node, { frames: source, frameRate: 15, quality: 1 });
  const { audio, frames } = probe(await saved(file));
  expect([frames, audio.codec_name]).toEqual([6, 'aac']);
  expect(probe(await saved((await packAlphaVideo(source, { audio: false })).file)).audio).toBeUndefined();
  const [before, after] = [await stored(node), await stored(await AlphaVideo.open(file, { context }))];
  expect(maxDifference(slice(after, [4, 4, 8, 8]), pixelAt(before, 8, 8))).toBeLessThanOrEqual(3);
});

test('bad input names its cause, and leaves nothing behind', async () => {
  const { context, picture } = await setUp();
  const pack = (source, options) => () => packAlphaVideo(source, { context, ...options });
  const [frame] = fading(16, 16);
  const still = await picture(frame);
  const slot = { name: 'a', size: [4, 4], at: () => [1, 2] };
  await expectError(pack([]), 'INVALID_ARGUMENT', /empty/);
  await expectError(pack([frame, flat(8, 8, [0, 0, 0])]), 'INVALID_ARGUMENT', /8×8.*16×16/);
  await expectError(pack(still), 'INVALID_ARGUMENT', /\{ frames \}/);
  await expectError(pack(still, { frames: 1e6 }), 'TOO_LARGE', /10000/);
  await expectError(pack([frame], { frameRate: 29.97 }), 'INVALID_ARGUMENT', /whole number/);
  await expectError(pack([frame], { slots: [slot] }), 'INVALID_ARGUMENT', /'a' is at \[1, 2\] on frame 0/);
  await expectError(pack([frame], { slots: [slot], format: 'side-by-side' }), 'INVALID_ARGUMENT', /no slots/);
  await expectError(pack([frame], { onFrame: () => JSON.parse('') }), 'CALLBACK_FAILED', /onFrame/);
  const controller = new AbortController();
  const onFrame = ({ index }) => index === 2 && controller.abort();
  await expectError(pack(still, { frames: 99, onFrame, signal: controller.signal }), 'ABORTED', /abort/);
  still.dispose();
  await expect.poll(() => (context.trim(), context.stats.references)).toBe(0);
});
