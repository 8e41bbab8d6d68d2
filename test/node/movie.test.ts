import { Movie } from 'framepipe';
import { describe, expect, test } from 'vitest';
import {
  CODECS,
  expectExactFrames,
  numbered,
  numberOn,
  pattern,
  splitFrames,
  toRgba,
} from '../support/clips.js';
import { ffmpeg } from '../support/ffmpeg.js';
import { recorder } from '../support/graph.js';
import { setUp } from '../support/headless.js';

const range = (count, from = 0) => Array.from({ length: count }, (_, index) => from + index);

test.for(Object.keys(CODECS))('a seek to any frame gives that frame: %s', async (name) => {
  const [extension, options] = CODECS[name];
  const bytes = ffmpeg([pattern(options, `out.${extension}`)]);
  const expected = splitFrames(ffmpeg([pattern(options, `out.${extension}`), toRgba(`out.${extension}`)]));
  await expectExactFrames(await Movie.open(bytes, { context: (await setUp()).context }), expected);
});

describe('frames()', () => {
  test('gives a target every frame once, and says which before it is drawn', async () => {
    const { context } = await setUp();
    const movie = await Movie.open(ffmpeg([numbered()]), { context });
    const target = movie.pipe(recorder());
    const told = [];
    movie.on('frame', ({ index }) => told.push([index, target.times.length]));
    for await (const { time, index } of movie.frames()) expect(time).toBeCloseTo(index / 30, 6);
    expect(target.times.map((time) => Math.round(time * 30))).toEqual(range(30));
    expect(told).toEqual(range(29, 1).map((index) => [index, index]));
    expect([movie.frameCount, movie.frameRate, movie.duration]).toEqual([30, 30, 1]);
  });

  test('takes a range', async () => {
    const movie = await Movie.open(ffmpeg([numbered()]), { context: (await setUp()).context });
    const numbers = [];
    for await (const { index } of movie.frames({ from: 0.41, to: 0.5 }))
      numbers.push([index, await numberOn(movie)]);
    expect(numbers).toEqual([12, 13, 14].map((index) => [index, index]));
  });
});

test('sound is handed over on the timeline of the picture, and no longer than it', async () => {
  const clip = numbered([], 'out.mp4', { inputs: ['-f', 'lavfi', '-i', 'sine=r=48000:d=1.5'] });
  const movie = await Movie.open(ffmpeg([clip]), { context: (await setUp()).context });
  let end = 0;
  for await (const sample of movie.audioSamples()) {
    expect(sample.timestamp).toBeCloseTo(end, 4);
    end += sample.duration;
    sample.close();
  }
  expect(end).toBeCloseTo(1, 4);
});
