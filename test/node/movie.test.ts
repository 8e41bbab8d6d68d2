import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { capture, Movie } from 'framepipe';
import { describe, expect, onTestFinished, test } from 'vitest';
import {
  CODECS,
  expectExactFrames,
  expectTurningClip,
  numberedClip,
  numberOn,
  pattern,
  splitFrames,
  toRgba,
  TURNING,
  withPacketRuined,
} from '../support/clips.js';
import { psnr } from '../support/compare.js';
import { ffmpeg } from '../support/ffmpeg.js';
import { serveFile } from '../support/file-server.js';
import { expectError, recorder } from '../support/graph.js';
import { setUp } from '../support/headless.js';
import { upTo } from '../support/numbered.js';
import { event, nextTask } from '../support/waiting.js';
import { scratchFolder } from '../support/written.js';

test.for(Object.keys(CODECS))('a seek to any frame gives that frame: %s', async (name) => {
  const [extension, options] = CODECS[name];
  const bytes = ffmpeg([pattern(options, `out.${extension}`)]);
  const expected = splitFrames(ffmpeg([pattern(options, `out.${extension}`), toRgba(`out.${extension}`)]));
  await expectExactFrames(await Movie.open(bytes, { context: (await setUp()).context }), expected);
});

describe('frames()', () => {
  test('gives a target every frame once, and says which before it is drawn', async () => {
    const { context } = await setUp();
    const movie = await Movie.open(ffmpeg([numberedClip()]), { context });
    const target = movie.pipe(recorder());
    const told = [];
    movie.on('frame', ({ index }) => told.push([index, target.times.length]));
    for await (const { time, index } of movie.frames()) expect(time).toBeCloseTo(index / 30, 6);
    expect(target.times.map((time) => Math.round(time * 30))).toEqual(upTo(30));
    expect(told).toEqual(upTo(29).map((index) => [index + 1, index + 1]));
    expect([movie.frameCount, movie.frameRate, movie.duration]).toEqual([30, 30, 1]);
  });

  test('takes a range', async () => {
    const movie = await Movie.open(ffmpeg([numberedClip()]), { context: (await setUp()).context });
    const numbers = [];
    for await (const { index } of movie.frames({ from: 0.41, to: 0.5 }))
      numbers.push([index, await numberOn(movie)]);
    expect(numbers).toEqual([12, 13, 14].map((index) => [index, index]));
  });
});

describe('the file is honoured', () => {
  const open = async (...commands) => Movie.open(ffmpeg(commands), { context: (await setUp()).context });

  async function listFrames(movie) {
    const frames = [];
    for await (const { time, index } of movie.frames())
      frames.push([index, Math.round(time * 30), await numberOn(movie)]);
    return frames;
  }

  test('an edit list that starts between key frames', async () => {
    const movie = await open(numberedClip(), [
      '-ss',
      String(13.5 / 30 - 1 / 60),
      '-i',
      'out.mp4',
      '-c',
      'copy',
      'cut.mp4',
    ]);
    expect(await listFrames(movie)).toEqual(upTo(17).map((index) => [index, index, index + 13]));
    expect(movie.duration).toBeCloseTo(17 / 30, 3);
  });

  test('a variable frame rate', async () => {
    const kept = [0, 1, 2, 9, 10, 25, 29];
    const select = `select=${kept.map((frame) => `eq(n\\,${frame})`).join('+')}`;
    const movie = await open(numberedClip(['-vf', select, '-fps_mode', 'vfr', '-bf', '0']));
    expect(await listFrames(movie)).toEqual(kept.map((frame, index) => [index, frame, frame]));
    await movie.seek(24.9 / 30);
    expect([movie.index, await numberOn(movie)]).toEqual([4, 10]);
  });

  test('fragments, with a first frame that is not at zero', async () => {
    const movie = await open(numberedClip(['-movflags', 'frag_keyframe+empty_moov', '-bf', '2']));
    expect(await listFrames(movie)).toEqual(upTo(30).map((index) => [index, index, index]));
  });

  test('times outside the movie go to its ends', async () => {
    const movie = await open(numberedClip());
    for (const [time, number] of [
      [Infinity, 29],
      [-3, 0],
      [1, 29],
    ]) {
      await movie.seek(time);
      expect(await numberOn(movie)).toBe(number);
    }
  });
});

describe('files and servers', () => {
  function saved(bytes, name = 'a clip #1.mp4') {
    const folder = scratchFolder();
    writeFileSync(join(folder, name), bytes);
    return join(folder, name);
  }

  async function served(bytes, options) {
    const server = await serveFile(bytes, options);
    onTestFinished(server.close);
    return server;
  }

  /** Forty frames of noise, a second apart, in over 20 MB. */
  const large = (file) =>
    ffmpeg([
      ['-f', 'lavfi', '-i', 'color=s=640x480:r=1:d=40,format=yuv420p,noise=alls=100:allf=t+u'].concat([
        '-c:v',
        'libx264',
        '-preset',
        'ultrafast',
        '-qp',
        '0',
        '-g',
        '2',
        '-movflags',
        '+faststart',
        file,
      ]),
    ]);

  test('a path, a file URL and an HTTP URL all open, and a movie plays to its end', async () => {
    const { context } = await setUp();
    const bytes = ffmpeg([numberedClip()]);
    const path = saved(bytes);
    for (const source of [path, pathToFileURL(path), (await served(bytes)).url]) {
      const movie = await Movie.open(source, { context });
      movie.playbackRate = 8;
      await Promise.all([movie.play(), event(movie, 'ended')]);
      expect(await numberOn(movie)).toBe(29);
    }
  });

  test('a long Matroska file is not read to its end to list its frames', async () => {
    const bytes = large('out.mkv');
    const movie = await Movie.open(saved(bytes, 'long.mkv'), { context: (await setUp()).context });
    expect(movie.file.frameIndex.times.length).toBeLessThan(40);
    expect([movie.frameCount, movie.duration]).toEqual([40, 40]);
    await movie.seek(Infinity);
    expect(movie.index).toBe(39);
    await movie.seek(38.5);
    expect([movie.index, movie.time]).toEqual([38, 38]);
    await movie.step(-1);
    const indices = [];
    for await (const { index } of movie.frames({ from: movie.time })) indices.push(index);
    expect(indices).toEqual([37, 38, 39]);
  });

  test('a server that stops answering part-way is asked a few times, and then named', async () => {
    const bytes = large('out.mp4');
    const server = await served(bytes, { breakAt: bytes.length >> 3 });
    const movie = await Movie.open(server.url, { context: (await setUp()).context });
    // The failure belongs to the seek that won.
    const overtaken = movie.seek(2);
    await expectError(() => movie.seek(30), 'LOAD_FAILED', /127.0.0.1/);
    await overtaken;
    expect(server.requests).toBeLessThan(20);
    await movie.seek(1);
    expect(movie.index).toBe(1);
  });

  test('bad input names its cause', async () => {
    const { context } = await setUp();
    const open = (source) => () => Movie.open(source, { context });
    const server = await served(ffmpeg([numberedClip()]));
    await expectError(open(`${server.url}s`), 'LOAD_FAILED', /answered 404/);
    expect(server.requests).toBe(1);
    await expectError(
      open((await served(Buffer.from('<!doctype html>'))).url),
      'DECODE_FAILED',
      /not a movie/,
    );
    await expectError(open((await served(Buffer.alloc(0))).url), 'DECODE_FAILED', /is empty/);
    await expectError(open('no-such.mp4'), 'LOAD_FAILED', /no-such.mp4.*ENOENT/);
    await expectError(open(saved('')), 'DECODE_FAILED', /#1.mp4 is empty/);
    await expectError(open(ffmpeg([numberedClip()]).subarray(0, 900)), 'DECODE_FAILED', /cut short/);
    await expectError(
      open(ffmpeg([['-f', 'lavfi', '-i', 'sine=d=0.1', 'out.mp4']])),
      'DECODE_FAILED',
      /no video/,
    );
    const movie = await open(server.url)();
    await expectError(() => movie.seek(NaN), 'INVALID_ARGUMENT', /time/);
    await expectError(() => movie.seek(), 'INVALID_ARGUMENT', /time/);
    await expectError(() => (movie.playbackRate = 0), 'INVALID_ARGUMENT', /playbackRate/);
    expect(movie.playbackRate).toBe(1);
  });

  test.for([
    ['a cut MP4', 'out.mp4', (bytes) => bytes.subarray(0, bytes.length * 0.6), /cut short/],
    ['a cut Matroska file', 'out.mkv', (bytes) => bytes.subarray(0, bytes.length * 0.6), /cut short/],
    ['an overwritten packet', 'out.mp4', (bytes) => withPacketRuined(bytes, 20), /from 0.67 s/],
  ])('%s gives its frames up to the damage, and then says so', async ([, file, spoil, message]) => {
    const encode = pattern(['-pix_fmt', 'yuv420p', '-bf', '0', '-g', '6', '-movflags', '+faststart'], file);
    const expected = splitFrames(ffmpeg([encode, toRgba(file)]));
    const movie = await Movie.open(spoil(ffmpeg([encode])), { context: (await setUp()).context });
    const read = async () => {
      for await (const { index } of movie.frames())
        expect(psnr(await capture(movie), expected[index])).toBeGreaterThan(45);
    };
    await expectError(read, 'DECODE_FAILED', message);
    expect(movie.index).toBeGreaterThan(10);
  });
});

test('sound is handed over on the timeline of the picture, whole', async () => {
  const clip = numberedClip([], 'out.mp4', { inputs: ['-f', 'lavfi', '-i', 'sine=r=48000:d=1.5'] });
  const movie = await Movie.open(ffmpeg([clip]), { context: (await setUp()).context });
  let end = 0;
  for await (const { time, channels, sampleRate } of movie.soundPort.source.blocks(0, Infinity)) {
    expect(time).toBeCloseTo(end, 4);
    end += channels[0].length / sampleRate;
  }
  expect(end).toBeCloseTo(1.5, 4);
});

test('a picture that changes its size part-way is not stretched', async () => {
  await expectTurningClip(await Movie.open(ffmpeg(TURNING), { context: (await setUp()).context }));
});

test('a Blob that fails while it is read ahead gives a coded error, and no unhandled rejection', async () => {
  const file = ffmpeg([
    pattern(['-crf', '1', '-bf', '0', '-movflags', 'faststart'], 'out.mp4', { frames: 240 }),
  ]);
  const slice = (start, end) =>
    end < 2 ** 17 + 1
      ? new Blob([file.subarray(start, end)])
      : { arrayBuffer: () => Promise.reject(new Error('The drive was unplugged.')) };
  const movie = await Movie.open(Object.assign(new Blob([file]), { slice }), {
    context: (await setUp()).context,
  });
  await nextTask(300);
  await expectError(() => movie.seek(7.9), 'DECODE_FAILED', /unplugged/);
});
