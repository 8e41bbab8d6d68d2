import { execFileSync } from 'node:child_process';
import { Clock, Mixer, Movie, MovieWriter, Sound } from 'framepipe';
import { describe, expect, test } from 'vitest';
import { amplitudeOf, beepingClip, bufferOf, flashesOf, sine } from '../support/beeps.js';
import { ffmpeg } from '../support/ffmpeg.js';
import { expectError } from '../support/graph.js';
import { setUp } from '../support/headless.js';
import { numbered, numberOf, onsetsOf, upTo } from '../support/numbered.js';
import { manualClock } from '../support/stubs.js';
import { event, nextTask } from '../support/waiting.js';
import { decodeFrames, decodeSound, probe, saved } from '../support/written.js';

const CLIP = ffmpeg(...beepingClip(60, { sampleRate: 44100 }));

async function open(file = CLIP) {
  const tools = await setUp();
  return { ...tools, movie: await Movie.open(file, { context: tools.context }) };
}

/** Checks that ffmpeg finds so many flashes, each with its beep, and no other beep. */
async function expectInStep(blob, count, seconds = 0.005) {
  const path = await saved(blob);
  const numbers = decodeFrames(path).map((frame) => numberOf(frame));
  const { times, audio, video } = probe(path);
  // ffmpeg counts from a file's first packet, and an encoder's delay may put that before 0.
  const start = Math.min(audio.start_time, video.start_time);
  const flashes = flashesOf(
    numbers,
    times.map((time) => time - start).sort((a, b) => a - b),
  );
  expect(flashes).toHaveLength(count);
  expect(onsetsOf(decodeSound(path))).toEqual(
    flashes.map((time) => expect.closeTo(time, -Math.log10(2 * seconds))),
  );
  return { path, numbers };
}

const packetsOf = (path) =>
  String(execFileSync('ffmpeg', ['-v', 'error', '-i', path, '-vn', '-c', 'copy', '-f', 'framemd5', '-']))
    .split('\n')
    .filter((line) => /^\d/.test(line))
    .map((line) => line.split(',')[5]);

describe("a movie's sound follows the frames that are written", () => {
  test.for([{}, { audioBitrate: 96000 }, { container: 'webm' }])('through a trim: %j', async (options) => {
    const { movie } = await open();
    const progress = [];
    const onProgress = (share) => progress.push(share);
    const blob = await movie
      .pipe(new MovieWriter(options))
      .transcode(movie, { from: 0.6, to: 1.6, onProgress });
    const { path, numbers } = await expectInStep(blob, 3);
    expect(numbers).toEqual(upTo(30).map((index) => 18 + index));
    expect(probe(path).duration).toBeCloseTo(1, 1.3);
    expect(progress).toEqual(upTo(31).map((index) => expect.closeTo(index / 30, 5)));
  });

  test('through ranges, loops, holds and seeks, and the movie may be disposed before finish()', async () => {
    const { movie } = await open();
    const writer = movie.pipe(new MovieWriter({ audio: movie }));
    for (const range of [{ from: 1.1, to: 1.6 }, { to: 0.3 }, { from: 1.7 }, { to: 0.3 }]) {
      for await (const { index } of movie.frames(range))
        for (let times = index === 37 ? 9 : index === 2 ? 2 : 1; times--;) await writer.addFrame();
    }
    for (const index of upTo(8)) await movie.seek(0.71 + index / 30).then(() => writer.addFrame());
    movie.dispose();
    await expectInStep(await writer.finish(), 6);
  });

  test('with no cut, when it is seeked to the middle of frames at another rate', async () => {
    const tone = ['-filter_complex', 'sine=440:r=48000:d=1[a]', '-map', '0:v', '-map', '[a]'];
    const { movie } = await open(ffmpeg(...beepingClip(25, { rate: 25, options: tone })));
    const writer = movie.pipe(new MovieWriter({ audio: movie, frameRate: 30 }));
    for (const index of upTo(30)) await movie.seek((index + 0.5) / 30).then(() => writer.addFrame());
    const sound = decodeSound(await saved(await writer.finish())).subarray(0, 7800);
    // Any cut would move the phase, and so take from this.
    expect(amplitudeOf(sound, 440, 8000)).toBeCloseTo(0.125, 2);
  });

  test('unless it is at rest, when it is a soundtrack from 0, in laps if it loops', async () => {
    const { movie, feed } = await open();
    await movie.seek(1.3);
    movie.loop = true;
    const writer = feed(numbered(0)).pipe(new MovieWriter({ audio: movie }));
    for (const time of [0, 1, 2]) await writer.addFrame(time);
    const onsets = onsetsOf(decodeSound(await saved(await writer.finish())));
    expect(onsets).toEqual(upTo(9).map((index) => expect.closeTo((5 + 10 * index) / 30, 2)));
  });

  test('live, through a seek, a loop and pauses of the writer and of the movie', async () => {
    const { movie, context } = await open();
    const clock = manualClock();
    const writer = movie.pipe(new MovieWriter({ audio: movie }));
    const run = async (frames) => {
      for (; frames--; context.render())
        await Promise.all([event(movie, 'frame'), (clock.seconds += 1 / 30)]);
    };
    await movie.seek(1.4);
    await Object.assign(movie, { loop: true }).play();
    await writer.start();
    await run(5);
    writer.pause();
    await run(6);
    writer.resume();
    await run(14);
    movie.pause();
    await nextTask(50);
    clock.seconds += 0.3;
    await movie.seek(0.8 - 1 / 30);
    await movie.play();
    await run(4);
    await expectInStep(await writer.finish(), 4);
  });
});

describe('a mix', () => {
  test('has its files start with the output, while the movie follows its trim', async () => {
    const { movie, context } = await open();
    const mixer = new Mixer({ context });
    const music = await Sound.open(
      bufferOf(3, (time) => (time < 0.5) * sine(300, 0.02)(time)),
      { context },
    );
    mixer.add(movie);
    mixer.add(music);
    await music.seek(1).then(() => music.play());
    const blob = await movie.pipe(new MovieWriter({ audio: mixer })).transcode(movie, { from: 1 });
    const sound = decodeSound((await expectInStep(blob, 3)).path);
    // ffmpeg sums the two sides at half power each.
    const levels = [0, 4000].map((start) => amplitudeOf(sound.subarray(start, start + 4000), 300, 8000));
    expect(levels).toEqual([expect.closeTo(0.02 * Math.SQRT2, 2), expect.closeTo(0, 2)]);
  });
});

describe('sound that needs no change is copied', () => {
  test.for([
    ['aac', 'in.mp4'],
    ['ac3', 'in.mp4'],
    ['libopus', 'in.webm'],
  ])('%s', async ([codec, file]) => {
    const original = await saved(ffmpeg(...beepingClip(30, { file, options: ['-c:a', codec] })));
    const { movie } = await open(original);
    const blob = await movie.pipe(new MovieWriter({ container: file.slice(3) })).transcode(movie);
    // ffmpeg 5 itself writes Opus in WebM 6.5 ms early.
    expect(packetsOf((await expectInStep(blob, 3, 0.01)).path)).toEqual(packetsOf(original));
  });

  test("a song's, under a picture that lasts as long as it does", async () => {
    const { context, feed } = await setUp();
    const original = await saved(ffmpeg([['-f', 'lavfi', '-i', 'sine=d=1', 'a.m4a']]));
    const song = await Sound.open(original, { context });
    const path = await saved(await feed(numbered(0)).pipe(new MovieWriter()).transcode(song));
    expect([probe(path).frames, packetsOf(path)]).toEqual([30, packetsOf(original)]);
  });
});

describe('a still picture, live', () => {
  test.for([
    ['mp4', 30],
    ['webm', 30],
    ['mp4', undefined],
  ])('keeps a stream of %s going with no draws, at frameRate %s', async ([container, frameRate]) => {
    const { context, feed } = await setUp();
    const clock = manualClock();
    const chunks = [];
    const to = new WritableStream({ write: (chunk) => void chunks.push(chunk) });
    const audio = await Sound.open(bufferOf(9, sine(440)), { context });
    const writer = feed(numbered(7)).pipe(new MovieWriter({ to, container, frameRate, audio }));
    await writer.start();
    const { draws } = context.stats;
    while (writer.time < 6) {
      clock.seconds += 0.5;
      await nextTask(45);
      await writer.backlog.drained();
    }
    const sent = probe(await saved(...chunks));
    expect([sent.frames >= 3.9 * (frameRate ?? 2), sent.audio.channels]).toEqual([true, 2]);
    const path = await saved(...(await writer.finish().then(() => chunks)));
    expect(new Set(decodeFrames(path).map((frame) => numberOf(frame)))).toEqual(new Set([7]));
    expect(context.stats.draws).toBe(draws);
  });
});

test('bad calls and callbacks are named, and lose nothing', async () => {
  const { movie, context } = await open();
  const writer = movie.pipe(new MovieWriter());
  const transcode = (options) => () => writer.transcode(movie, options);
  await expectError(transcode({ start: 1 }), 'INVALID_ARGUMENT', /no 'start'/);
  await expectError(transcode({ from: 1, to: 1 }), 'INVALID_ARGUMENT', /holds no frame/);
  await expectError(transcode({ from: 9 }), 'INVALID_ARGUMENT', /holds no frame/);
  await expectError(transcode({ onProgress: 1 }), 'INVALID_ARGUMENT', /a function/);
  await expectError(() => writer.transcode(new Clock({ context })), 'INVALID_ARGUMENT', /no end/);
  for (const call of [(o) => writer.addFrame(0, o), (o) => writer.start(o), (o) => writer.finish(o)])
    await expectError(() => call({ wait: 1 }), 'INVALID_ARGUMENT', /no 'wait'/);
  const onProgress = () => movie.index === 9 && JSON.parse('{');
  await expectError(transcode({ onProgress }), 'CALLBACK_FAILED', /onProgress threw/);
  await expectInStep(await writer.finish(), 1);

  const gone = await Movie.open(CLIP, { context });
  const late = movie.pipe(new MovieWriter({ audio: gone }));
  gone.dispose();
  await expectError(() => late.addFrame(), 'DISPOSED', /Movie was disposed/);
});
