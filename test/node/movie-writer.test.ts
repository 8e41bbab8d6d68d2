import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { defineFilter, Movie, MovieWriter } from 'framepipe';
import { describe, expect, test } from 'vitest';
import { maxDifference, psnr } from '../support/compare.js';
import { expectError, identity } from '../support/graph.js';
import { setUp } from '../support/headless.js';
import { flat, letterF, pixelAt, slice, smooth } from '../support/images.js';
import { numbered, numberOf, upTo } from '../support/numbered.js';
import { decodeFrames, probe, saved, scratchFolder } from '../support/written.js';

const broken = defineFilter({ name: 'broken', glsl: 'return nonsense;' });

async function writerOf(options) {
  const source = (await setUp()).feed();
  const writer = source.pipe(new MovieWriter({ quality: 1, ...options }));
  const add = async (...images) => {
    for (const image of images) {
      source.push(image);
      await writer.addFrame();
    }
  };
  return {
    source,
    writer,
    add,
    count: (length) => add(...upTo(length).map((index) => numbered(index))),
  };
}

function expectNumbered(path, count) {
  expect(decodeFrames(path).map((frame) => numberOf(frame))).toEqual(upTo(count));
}

describe('frame by frame', () => {
  test.for([
    ['out.mp4', 'h264'],
    ['out.webm', 'vp9'],
  ])('300 frames in give 300 out: %s', async ([name, codec]) => {
    const to = join(scratchFolder(), name);
    const { writer, count } = await writerOf({ to });
    await count(300);
    expect([await writer.finish(), writer.state]).toEqual([undefined, 'finished']);
    const { video, duration } = probe(to);
    expect(video).toMatchObject({
      codec_name: codec,
      color_space: 'bt709',
      color_primaries: 'bt709',
      color_transfer: 'bt709',
      color_range: 'tv',
    });
    expect(duration).toBeCloseTo(10, 2);
    expectNumbered(to, 300);
  });

  test.for([
    { codec: 'h264' },
    { codec: 'h264', matrix: 'smpte170m', fullRange: true },
    { codec: 'h265', matrix: 'smpte170m' },
    { codec: 'av1' },
    { container: 'webm', codec: 'vp9', fullRange: true },
    { container: 'webm', codec: 'vp8', matrix: 'smpte170m' },
  ])('a player that follows the tags sees the right colour: %j', async (options) => {
    const { writer, add } = await writerOf(options);
    await add(flat(64, 64, [200, 60, 40]));
    const blob = await writer.finish();
    expect(blob.type).toBe(`video/${options.container ?? 'mp4'}`);
    expect(maxDifference(decodeFrames(await saved(blob))[0], [200, 60, 40])).toBeLessThanOrEqual(3);
  });

  test('frames keep their own times', async () => {
    const { source, writer } = await writerOf({ bFrames: false });
    source.push(letterF());
    const times = [0, 0.04, 0.5, 0.52, 2];
    await Promise.all(times.map((time) => writer.addFrame(time)));
    await expectError(() => writer.addFrame(2), 'INVALID_ARGUMENT', /after 2/);
    await expectError(() => writer.addFrame(NaN), 'INVALID_ARGUMENT', /in seconds/);
    expect(probe(await saved(await writer.finish())).times).toEqual(times);
  });

  test('frameRate, bFrames, fastStart and bitrate reach the file', async () => {
    const write = async (options) => {
      const to = join(scratchFolder(), 'out.mp4');
      const { writer, add } = await writerOf({ to, frameRate: 24, ...options });
      const wide = smooth(128, 64);
      await add(...Array.from({ length: 48 }, (_, x) => slice(wide, [x, 0, 64, 64])));
      await writer.finish();
      const bytes = readFileSync(to);
      return { ...probe(to), size: bytes.length, indexFirst: bytes.indexOf('moov') < bytes.indexOf('mdat') };
    };
    const [plain, tuned] = [
      await write({ bitrate: 10e3 }),
      await write({ bFrames: false, fastStart: true, bitrate: 200e3 }),
    ];
    expect(plain).toMatchObject({
      indexFirst: false,
      duration: 2,
      video: { has_b_frames: 2, r_frame_rate: '24/1' },
    });
    expect(tuned).toMatchObject({ indexFirst: true, duration: 2, video: { has_b_frames: 0 } });
    expect(tuned.size).toBeGreaterThan(3 * plain.size);
  });

  test('an odd row and column are cut off, not scaled away', async () => {
    const { writer, add } = await writerOf();
    const stripes = { ...flat(65, 33, [0, 0, 0]) };
    for (let at = 0; at < 65 * 33; at++) if ((at % 65) % 2) stripes.data.fill(255, 4 * at, 4 * at + 3);
    await add(stripes);
    const [frame] = decodeFrames(await saved(await writer.finish()));
    expect(psnr(frame, slice(stripes, [0, 0, 64, 32]))).toBeGreaterThan(40);
  });

  test('case 18: a picture that turns is boxed, not squashed', async () => {
    const { writer, add } = await writerOf();
    await add(flat(64, 32, [255, 255, 255]), flat(32, 64, [255, 255, 255]));
    const [, turned] = decodeFrames(await saved(await writer.finish()));
    const lit = Array.from({ length: 64 }, (_, x) => x).filter((x) => pixelAt(turned, x, 16)[0] > 128);
    expect([turned.height, lit[0], lit.length]).toEqual([32, 24, 16]);
  });
});

describe('to a stream', () => {
  test.for(['mp4', 'webm'])(
    '%s is sent as it is made, and a slow stream holds the writer back',
    async (container) => {
      const chunks = [];
      let release;
      const held = new Promise((resolve) => (release = resolve));
      const to = new WritableStream({ write: (chunk) => chunks.push(chunk) && held });
      const { writer, count } = await writerOf({ to, container, bFrames: false, keyFrameInterval: 0.5 });
      const writing = count(240);
      let before;
      const isStill = () => before === (before = writer.time) && chunks.length > 0;
      await expect.poll(isStill, { interval: 300, timeout: 60_000 }).toBe(true);
      expect(writer.time).toBeLessThan(7);
      release();
      await writing;
      expect(chunks.length).toBeGreaterThan(5);
      await writer.finish();
      expectNumbered(await saved(...chunks), 240);
    },
  );

  test('one that can seek gets a plain, indexed file', async () => {
    const file = new Uint8Array(2 ** 16);
    let length = 0;
    const write = ({ data, position }) => {
      file.set(data, position);
      length = Math.max(length, position + data.length);
    };
    const { writer, count } = await writerOf({
      to: Object.assign(new WritableStream({ write }), { seek() {} }),
    });
    await count(10);
    await writer.finish();
    expect(probe(await saved(file.subarray(0, length))).video.nb_frames).toBe('10');
  });
});

describe('when things go wrong', () => {
  test('a filter that fails writes nothing, and the movie goes on or can be finished', async () => {
    const { source, writer, add, count } = await writerOf();
    await count(5);
    source.pipe(broken()).pipe(writer);
    await expectError(() => add(flat(64, 64, [255, 0, 255])), 'SHADER_FAILED', /broken/);
    source.pipe(identity()).pipe(writer);
    await add(numbered(5));
    source.context.dispose();
    const path = await saved(await writer.finish());
    expectNumbered(path, 6);
    expect(probe(path).duration).toBeCloseTo(0.2, 3);
  });

  test('a target that fails gives a coded error', async () => {
    const to = new WritableStream({ write: () => Promise.reject(new Error('disk full')) });
    const { writer, count } = await writerOf({ to });
    await expectError(() => count(3).then(() => writer.finish()), 'ENCODE_FAILED', /disk full/);
    const lost = await writerOf({ to: join(scratchFolder(), 'missing', 'out.mp4') });
    await expectError(
      () => lost.count(3).then(() => lost.writer.finish()),
      'ENCODE_FAILED',
      /missing.out\.mp4/,
    );
  });

  test('a file is replaced only by a finished movie, even the one that is being read', async () => {
    const folder = scratchFolder();
    const to = join(folder, 'movie.mp4');
    const first = await writerOf({ to });
    await first.count(5);
    await first.writer.finish();

    const abandoned = await writerOf({ to });
    await abandoned.count(2);
    abandoned.writer.dispose();
    await expect.poll(() => readdirSync(folder), { timeout: 30_000 }).toEqual(['movie.mp4']);
    expectNumbered(to, 5);

    const movie = await Movie.open(to, { context: first.source.context });
    const writer = movie.pipe(new MovieWriter({ to, quality: 1 }));
    for await (const { time } of movie.frames({ to: 0.1 })) await writer.addFrame(time);
    await writer.finish();
    expectNumbered(to, 3);
  });

  test.for([
    ['one that can seek is aborted, so that its file stays as it was', { seek() {} }, 'abort'],
    ['any other is closed', {}, 'close'],
  ])("of an abandoned movie's streams, %s", async ([, methods, expected]) => {
    const ends = [];
    const sink = { close: () => void ends.push('close'), abort: () => void ends.push('abort') };
    const { writer, count } = await writerOf({ to: Object.assign(new WritableStream(sink), methods) });
    await count(30);
    writer.dispose();
    await expect.poll(() => ends, { timeout: 30_000 }).toEqual([expected]);
  });

  test('a stream is left free for another try if the movie cannot begin', async () => {
    const to = new WritableStream();
    const { writer, count } = await writerOf({ to, audio: { getAudioTracks: () => [] } });
    await expectError(() => count(1).then(() => writer.finish()), 'INVALID_ARGUMENT', /live/);
    expect(to.locked).toBe(false);
  });

  test('dispose and abort settle what is pending', async () => {
    const { source, writer } = await writerOf();
    source.push(letterF());
    await expectError(() => writer.addFrame(0, { signal: AbortSignal.abort() }), 'ABORTED', /aborted/);
    const pending = writer.addFrame(0);
    writer.dispose();
    writer.dispose();
    await expectError(() => pending, 'DISPOSED', /MovieWriter/);
    await expectError(() => writer.finish(), 'DISPOSED', /MovieWriter/);
  });

  test('a finish that is refused leaves the recording that starts next alone', async () => {
    const to = join(scratchFolder(), 'out.mp4');
    const { source, writer } = await writerOf({ to });
    const [refused, starting] = [writer.finish(), writer.start()];
    await Promise.all([expectError(() => refused, 'NO_FRAME', /no frames/), starting]);
    source.push(numbered(0));
    await writer.finish();
    expectNumbered(to, 1);
  });

  test('misuse names the remedy', async () => {
    const create = (options) => () => new MovieWriter(options);
    await expectError(create({ to: 'out.gif' }), 'INVALID_ARGUMENT', /\.mp4 or \.webm/);
    await expectError(create({ to: 'out.webm', codec: 'h264' }), 'INVALID_ARGUMENT', /vp9/);
    await expectError(create({ size: [63, 64] }), 'INVALID_ARGUMENT', /even/);
    await expectError(create({ audio: 'song.mp3' }), 'INVALID_ARGUMENT', /a Movie/);
    await expectError(create({ fps: 30 }), 'INVALID_ARGUMENT', /frameRate/);
    await expectError(() => new MovieWriter().addFrame(), 'NO_FRAME', /Pipe a source/);
    const { writer, count } = await writerOf();
    await expectError(() => writer.finish(), 'NO_FRAME', /addFrame/);
    await count(1);
    await expectError(() => writer.pause(), 'INVALID_ARGUMENT', /start\(\)/);
    expect(await writer.finish()).toBe(await writer.finish());
    await expectError(() => writer.addFrame(), 'INVALID_ARGUMENT', /finished/);
  });
});
