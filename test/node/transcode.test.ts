import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { captureFrame, defineFilter, Movie, MovieWriter, Transition } from 'framepipe';
import { contrast, grain, lowPass, sepia } from 'framepipe/filters';
import { Frame } from 'node-av';
import { describe, expect, test } from 'vitest';
import { withEditLength } from '../support/clips.js';
import { maxDifference } from '../support/compare.js';
import { rgbaInput } from '../support/ffmpeg-args.js';
import { ffmpeg } from '../support/ffmpeg.js';
import { expectError } from '../support/graph.js';
import { setUp } from '../support/headless.js';
import { numbered, numberOf, onsetsOf, upTo } from '../support/numbered.js';
import { spyOn } from '../support/stubs.js';
import { nextTask } from '../support/waiting.js';
import { decodeFrames, decodeSound, probe, saved, scratchFolder } from '../support/written.js';

/** Numbered frames. With a sample rate, it has a beep at 1 s and at every third second after. */
function clip(count, { rate = 30, sampleRate, options = [] } = {}) {
  const beeps = `aevalsrc='0.5*sin(5000*t)*between(mod(t,3),1,1.1)':d=${count / rate + 1}:s=${sampleRate}`;
  const sound = sampleRate ? ['-f', 'lavfi', '-i', beeps] : [];
  const args = [...rgbaInput(numbered(0), rate), ...sound, '-pix_fmt', 'yuv420p', ...options, 'in.mp4'];
  return ffmpeg([args], Buffer.concat(upTo(count).map((index) => Buffer.from(numbered(index).data))));
}

const numbersIn = (path, row) => decodeFrames(path).map((frame) => numberOf(frame, row));

describe('transcode', () => {
  test.for([
    ['out.mp4', 44100, 2, { codec_name: 'aac', sample_rate: '44100', channels: 2 }],
    ['out.webm', 22050, 6, { codec_name: 'opus', sample_rate: '48000', channels: 2 }],
  ])(
    '300 frames in give 300 out, with all their sound: %s',
    async ([name, sampleRate, channels, expected]) => {
      const { context } = await setUp();
      const movie = await Movie.open(
        await saved(clip(300, { sampleRate, options: ['-ac', String(channels)] })),
        { context },
      );
      const to = join(scratchFolder(), name);
      const progress = [];
      await movie
        .pipe(new MovieWriter({ to }))
        .transcode(movie, { onProgress: (share) => progress.push(share) });
      const { audio, duration } = probe(to);
      expect([numbersIn(to), audio]).toMatchObject([upTo(300), expected]);
      expect(Math.abs(duration - 11)).toBeLessThan(1 / 30);
      expect(onsetsOf(decodeSound(to))).toEqual([1, 4, 7, 10].map((time) => expect.closeTo(time, 1.6)));
      expect(progress).toEqual(upTo(301).map((index) => expect.closeTo(index / 300, 5)));
    },
  );

  test('keeps an NTSC rate, lowers a rate on request, and can leave the sound out', async () => {
    const { context } = await setUp();
    const movie = await Movie.open(clip(60, { rate: 60000 / 1001, sampleRate: 48000 }), { context });
    const write = async (options) => saved(await movie.pipe(new MovieWriter(options)).transcode(movie));
    const same = probe(await write({ audio: false }));
    expect(same).toMatchObject({ audio: undefined, frames: 60, video: { r_frame_rate: '60000/1001' } });
    expect(numbersIn(await write({ frameRate: 30000 / 1001 }))).toEqual(upTo(30).map((index) => 2 * index));
  });

  test('sound that an edit list starts part-way through a packet comes out whole and in sync', async () => {
    const cut = ['-ss', '0.487', '-i', await saved(clip(90, { sampleRate: 44100, options: ['-ac', '2'] }))];
    const file = ffmpeg([[...cut, '-c', 'copy', 'cut.mp4']]);
    const movie = await Movie.open(file, { context: (await setUp()).context });
    const path = await saved(await movie.pipe(new MovieWriter()).transcode(movie));
    const [onset] = onsetsOf(decodeSound(path));
    const flash = probe(path).times.sort((a, b) => a - b)[numbersIn(path).indexOf(30)];
    expect(Math.abs(onset - flash)).toBeLessThan(0.04);
  });

  test.for(['mp4', 'webm'])(
    'sound that begins before the picture is kept, in step: %s',
    async (container) => {
      const path = await saved(clip(30, { sampleRate: 48000 }));
      const inputs = ['-itsoffset', '1.5', '-i', path, '-i', path, '-map', '0:v', '-map', '1:a'];
      const file = ffmpeg([[...inputs, '-c', 'copy', 'late.mp4']]);
      const movie = await Movie.open(file, { context: (await setUp()).context });
      const written = await saved(await movie.pipe(new MovieWriter({ container })).transcode(movie));
      expect(numbersIn(written)).toEqual(upTo(30));
      expect([onsetsOf(decodeSound(written)), Math.min(...probe(written).times)]).toEqual([
        [expect.closeTo(1, 1.6)],
        expect.closeTo(1.5, 1.6),
      ]);
    },
  );

  test('sound ends where its edit list ends it', async () => {
    const file = withEditLength(clip(30, { sampleRate: 48000 }), 1500);
    const movie = await Movie.open(file, { context: (await setUp()).context });
    const written = await saved(await movie.pipe(new MovieWriter()).transcode(movie));
    expect(Math.abs(probe(written).duration - 1.5)).toBeLessThan(1 / 30);
  });

  test.for(['3.0', '5.0', '5.1', '7.1'])('dialogue in the centre of %s sound is kept', async (layout) => {
    const file = clip(45, { sampleRate: 48000, options: ['-af', `aformat=channel_layouts=${layout}`] });
    const movie = await Movie.open(file, { context: (await setUp()).context });
    const written = await saved(await movie.pipe(new MovieWriter()).transcode(movie));
    expect(onsetsOf(decodeSound(written))).toEqual([expect.closeTo(1, 1.6)]);
  });

  test.for(['mp4', 'webm'])('%s is still sent as it is made after its sound has ended', async (container) => {
    const file = clip(240, { sampleRate: 48000, options: ['-af', 'atrim=end=0.5'] });
    const movie = await Movie.open(file, { context: (await setUp()).context });
    const chunks = [];
    const to = new WritableStream({ write: (chunk) => void chunks.push(chunk) });
    const writer = movie.pipe(
      new MovieWriter({ to, container, audio: movie, bFrames: false, keyFrameInterval: 0.5 }),
    );
    for await (const { time } of movie.frames()) await writer.addFrame(time);
    expect(probe(await saved(...chunks)).frames).toBeGreaterThan(150);
    await writer.finish();
    expect(numbersIn(await saved(...chunks))).toEqual(upTo(240));
  });

  test('an aborted one can be finished with what it had', async () => {
    const movie = await Movie.open(clip(60, { sampleRate: 48000 }), { context: (await setUp()).context });
    const writer = movie.pipe(new MovieWriter());
    const aborter = new AbortController();
    const onProgress = () => movie.index === 19 && aborter.abort();
    await expectError(
      () => writer.transcode(movie, { signal: aborter.signal, onProgress }),
      'ABORTED',
      /aborted/,
    );
    const path = await saved(await writer.finish());
    expect(numbersIn(path)).toEqual(upTo(20));
    expect(probe(path).duration).toBeCloseTo(20 / 30, 1);
  });

  describe('of frames that are drawn while the one before is read', () => {
    const options = ['-vf', 'scale=640:480:flags=neighbor'];

    test('each is the graph as it stood, and V8 is shown one native frame in all', async () => {
      const { context } = await setUp();
      const looks = spyOn(Frame.prototype, 'data', 'get');
      const movie = await Movie.open(clip(12, { options }), { context });
      const filter = movie.pipe(contrast({ contrast: 1 }));
      const onProgress = () => filter.set({ contrast: movie.index === 4 ? 0 : 1 });
      const blob = await filter.pipe(new MovieWriter({ bFrames: false })).transcode(movie, { onProgress });
      const frames = decodeFrames(await saved(blob));
      expect(maxDifference(frames.splice(5, 1)[0], [128, 128, 128])).toBeLessThanOrEqual(2);
      expect(frames.map((frame) => numberOf(frame))).toEqual(upTo(12).filter((index) => index !== 5));
      expect(looks).toHaveBeenCalledOnce();
      movie.dispose();
      context.render();
      expect(context.stats.references).toBe(0);
    });

    test('none is written after one that failed', async () => {
      const { context } = await setUp();
      const movie = await Movie.open(clip(12, { options }), { context });
      const writer = movie.pipe(new MovieWriter({ bFrames: false }));
      const onProgress = () => (movie.index === 4 ? movie.removeTarget(writer) : movie.pipe(writer));
      await expectError(() => writer.transcode(movie, { onProgress }), 'NO_FRAME', /Nothing feeds/);
      expect(numbersIn(await saved(await writer.finish()))).toEqual(upTo(5));
    });

    test('a context that is disposed meanwhile gives a coded error', async () => {
      const { context } = await setUp();
      const reading = captureFrame(await Movie.open(clip(1, { options }), { context }), { format: 'I420' });
      context.dispose();
      await expectError(() => reading, 'DISPOSED', /context/);
    });
  });

  test('a movie that is cut short is written up to the damage', async () => {
    const whole = clip(120, { options: ['-movflags', 'faststart', '-bf', '0'] });
    const movie = await Movie.open(whole.subarray(0, whole.length - 600), {
      context: (await setUp()).context,
    });
    const writer = movie.pipe(new MovieWriter());
    await expectError(() => writer.transcode(movie), 'DECODE_FAILED', /./);
    const numbers = numbersIn(await saved(await writer.finish()));
    expect([numbers.length > 60, numbers]).toEqual([true, upTo(movie.index + 1)]);
  });
});

test('case 34: two movies stepped together always pair equal numbers, and one that has ended holds', async () => {
  const { context } = await setUp();
  const [upper, lower] = await Promise.all([clip(40), clip(30)].map((file) => Movie.open(file, { context })));
  const halves = defineFilter({
    name: 'halves',
    inputs: { a: {}, b: {} },
    glsl: 'return uv.y < 0.5 ? a.rgb : b.rgb;',
  })();
  upper.pipe(halves, 0);
  lower.pipe(halves, 1);
  const writer = halves.pipe(new MovieWriter());
  for await (const { time } of upper.frames()) {
    await lower.seek(time);
    await writer.addFrame(time);
  }
  const path = await saved(await writer.finish());
  expect([numbersIn(path, 8), numbersIn(path, 56)]).toEqual([
    upTo(40),
    upTo(40).map((index) => Math.min(index, 29)),
  ]);
});

test('1,000 small jobs, some aborted and some corrupt, leave memory flat', { timeout: 600_000 }, async () => {
  const files = [
    await saved(clip(3, { sampleRate: 48000 })),
    await saved(clip(3).subarray(0, 700)),
    join(scratchFolder(), 'out.mp4'),
  ];
  // glibc gives each codec thread an arena of its own, and their filling up would look like a leak.
  const env = { ...process.env, MALLOC_ARENA_MAX: '1' };
  const { stdout } = await promisify(execFile)(
    process.execPath,
    ['--expose-gc', 'test/support/many-jobs.mjs', ...files],
    { env },
  );
  const { warm, end, outcomes } = JSON.parse(stdout);
  expect(outcomes).toEqual({ done: 800, ABORTED: 100, DECODE_FAILED: 100 });
  expect([end.gpu, end.files]).toEqual([0, warm.files]);
  expect((end.script - warm.script) / 2 ** 20).toBeLessThan(4);
  expect((end.rss - warm.rss) / 2 ** 20).toBeLessThan(64);
});

test('two offline runs with grain, history and a transition give the same frames, whatever their pace', async () => {
  const file = clip(20);
  const run = async (pause) => {
    const { context } = await setUp();
    const movie = await Movie.open(file, { context });
    const transition = new Transition({ context, width: 64, height: 64 });
    await transition.switchTo(movie.pipe(lowPass()), { type: 'cut' });
    const look = transition.pipe(grain({ amount: 0.2, seed: 7 }));
    const writer = look.pipe(new MovieWriter());
    const frames = [];
    for await (const { time, index } of movie.frames()) {
      if (index === 5) void transition.switchTo(movie.pipe(sepia()), { duration: 0.3, clock: movie });
      await nextTask(pause);
      await writer.addFrame(time);
      frames.push(Buffer.from((await captureFrame(look)).data).toString('base64'));
    }
    return { frames, file: decodeFrames(await saved(await writer.finish())) };
  };
  const [fast, slow] = [await run(0), await run(25)];
  expect(JSON.stringify(slow) === JSON.stringify(fast)).toBe(true);
  expect(new Set(fast.frames).size).toBe(20);
});
