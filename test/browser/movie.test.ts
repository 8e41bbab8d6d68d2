import { capture, Movie } from 'framepipe';
import { describe, expect, test } from 'vitest';
import { maxDifference, psnr } from '../support/compare.js';
import { expectError, nextTask, recorder } from '../support/graph.js';
import { flat, letterF, turnClockwise } from '../support/images.js';
import { encodeMovie, event, ffmpeg, setUp } from '../support/page.js';

const numbered = (count) =>
  Array.from({ length: count }, (_, index) => flat(32, 32, Array(3).fill(20 * index)));
const frameNumbers = ({ times }) => times.map((time) => Math.round(time * 10));

describe('playback', () => {
  test('holds its first frame, plays to the end, and starts again', async () => {
    const { context } = setUp();
    const movie = await Movie.open(await encodeMovie(numbered(5), { rate: 10 }), { context });
    expect([movie.duration, movie.width, movie.paused, (await capture(movie)).data[0]]).toEqual([
      0.5,
      32,
      true,
      0,
    ]);
    const target = movie.pipe(recorder());
    for (let lap = 0; lap < 2; lap++) {
      movie.play();
      await event(movie, 'ended');
      expect(maxDifference(await capture(movie), [80, 80, 80])).toBeLessThanOrEqual(1);
    }
    // A busy machine may drop frames, but never the last, and never out of order.
    expect(frameNumbers(target).join('')).toMatch(/^01?2?3?40?1?2?3?4$/);
  });

  test('loops, and pauses where it is', async () => {
    const { context } = setUp();
    const movie = await Movie.open(new Blob([await encodeMovie(numbered(3), { rate: 10 })]), { context });
    const target = movie.pipe(recorder());
    movie.loop = true;
    movie.play();
    await expect
      .poll(() => frameNumbers(target).filter((number) => number === 2).length, { timeout: 30_000 })
      .toBeGreaterThan(2);
    movie.pause();
    context.render();
    const seen = target.times.length;
    await nextTask(300);
    expect([target.times.length, movie.time]).toEqual([seen, target.times.at(-1)]);
  });
});

describe('the file is honoured', () => {
  const color = flat(64, 48, [200, 60, 40]);
  const encodedAs = (matrix, range) => ['-vf', `scale=out_color_matrix=${matrix}:out_range=${range}`];

  test.for([
    ['tagged BT.709', [...encodedAs('bt709', 'tv'), '-colorspace', 'bt709'], {}],
    [
      'tagged full-range BT.601',
      [...encodedAs('bt601', 'pc'), '-colorspace', 'smpte170m', '-color_range', 'pc'],
      {},
    ],
    ['untagged and small, so BT.601', encodedAs('bt601', 'tv'), {}],
    [
      'untagged, with untaggedColorSpace',
      encodedAs('bt709', 'tv'),
      { untaggedColorSpace: { matrix: 'bt709' } },
    ],
    [
      'wrongly tagged, with colorSpace',
      [...encodedAs('bt601', 'tv'), '-colorspace', 'bt709'],
      { colorSpace: { matrix: 'smpte170m' } },
    ],
  ])('colour: %s', async ([, options, open]) => {
    const movie = await Movie.open(await encodeMovie([color], { options }), {
      context: setUp().context,
      ...open,
    });
    expect(maxDifference(await capture(movie), color)).toBeLessThanOrEqual(3);
  });

  test('case 17: a 90° track matrix', async () => {
    const F = letterF(16);
    const then = [['-i', 'out.mp4', '-c', 'copy', '-metadata:s:v', 'rotate=90', 'turned.mp4']];
    const movie = await Movie.open(await encodeMovie([turnClockwise(F)], { options: ['-crf', '5'], then }), {
      context: setUp().context,
    });
    expect(psnr(await capture(movie), F)).toBeGreaterThan(30);
  });

  test('pixel aspect, unless squarePixels is false', async () => {
    const { context } = setUp();
    const bytes = await encodeMovie([color], { options: ['-vf', 'setsar=2'] });
    expect(await capture(await Movie.open(bytes, { context }))).toMatchObject({ width: 128, height: 48 });
    expect(await capture(await Movie.open(bytes, { context, squarePixels: false }))).toMatchObject({
      width: 64,
      height: 48,
    });
  });
});

test('bad input names its cause', async () => {
  const { context } = setUp();
  const open = (source, options) => () => Movie.open(source, { context, ...options });
  await expectError(open('/no-such-movie.mp4'), 'LOAD_FAILED', /no-such-movie/);
  await expectError(open(new Blob(['<html></html>'])), 'DECODE_FAILED', /MP4/);
  await expectError(
    open(await ffmpeg([['-f', 'lavfi', '-i', 'sine=d=0.1', 'out.mp4']])),
    'DECODE_FAILED',
    /no video/,
  );
  await expectError(open(7), 'INVALID_ARGUMENT', /Pass a URL/);
  await expectError(open(new Blob([]), { signal: AbortSignal.abort() }), 'ABORTED', /aborted/);
});
