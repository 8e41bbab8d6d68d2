// Checks of animated pictures that run alike in Node and in the browser.
import { capture, Movie } from 'framepipe';
import { describe, expect, test } from 'vitest';
import { maxDifference } from './compare.js';
import { rgbaInput } from './ffmpeg-args.js';
import { expectError } from './graph.js';
import { BLUE, CLEAR, GREEN, paint, pixelAt, premultiplied, RED } from './images.js';
import { event } from './waiting.js';

const COUNT = 12;

/** A dot moves beside a bar that grows, so encoders store parts of frames, and must both keep and clear pixels. */
const framesWith = (dot) =>
  Array.from({ length: COUNT }, (_, index) =>
    paint(30, 8, (x, y) =>
      y < 2 ? (x <= 2 * index ? GREEN : BLUE) : y > 4 && x >> 1 === index ? dot : CLEAR,
    ),
  );

/** Frame 1 lasts for 0.2 s, and the others for 0.04 s. */
const UNEVEN = 'setpts=N+4*gt(N\\,1)';
const FORMATS = {
  gif: [RED, '-vf', `${UNEVEN},split[a][b];[a]palettegen[p];[b][p]paletteuse`, 'out.gif'],
  apng: [[255, 0, 0, 102], '-vf', UNEVEN, '-f', 'apng', 'out.png'],
  webp: [[255, 0, 0, 102], '-vf', UNEVEN, '-c:v', 'libwebp_anim', '-lossless', '1', 'out.webp'],
};

export async function encodeAnimation(ffmpeg, frames, options) {
  const input = new Uint8Array(await new Blob(frames.map(({ data }) => data)).arrayBuffer());
  return new Uint8Array(
    await ffmpeg([[...rgbaInput(frames[0], 25), '-vsync', 'passthrough', ...options]], input),
  );
}

export function checkAnimated(setUp, ffmpeg) {
  const open = async (file, options) => Movie.open(file, { context: (await setUp()).context, ...options });

  describe.each(Object.entries(FORMATS))('an animated %s', (_, [dot, ...options]) => {
    const frames = framesWith(dot);
    let encoded;
    const file = () => (encoded ??= encodeAnimation(ffmpeg, frames, options));
    const errorAt = async (movie, index) =>
      maxDifference(await capture(movie, { premultiplied: true }), premultiplied(frames[index]));

    test('has every frame with its alpha and its time, in order and at any seek', async () => {
      const movie = await open(await file());
      expect(movie).toMatchObject({ width: 30, height: 8, frameCount: COUNT, hasAudio: false });
      const found = [];
      for await (const { time, index } of movie.frames()) found.push([time, await errorAt(movie, index)]);
      const timeOf = (index) => (index + (index > 1 ? 4 : 0)) / 25;
      expect(found).toEqual(frames.map((_, index) => [timeOf(index), 0]));
      for (const index of [9, 1, 11, 8, 0, 5]) {
        await movie.seek(timeOf(index) + 0.02);
        expect([movie.index, await errorAt(movie, index)]).toEqual([index, 0]);
      }
    });

    test('plays to its end', async () => {
      const movie = await open(new Blob([await file()]));
      movie.playbackRate = 16;
      await Promise.all([event(movie, 'ended'), movie.play()]);
      expect(await errorAt(movie, COUNT - 1)).toBe(0);
    });

    test('that is cut short gives its whole frames, and then says so', async () => {
      const movie = await open((await file()).slice(0, -20));
      const indices = [];
      const readAll = async () => {
        for await (const { index } of movie.frames()) indices.push(index);
      };
      await expectError(readAll, 'DECODE_FAILED', /cut short/);
      expect(indices).toHaveLength(COUNT - 1);
      await expectError(async () => open((await file()).slice(0, 36)), 'DECODE_FAILED', /damaged|still/);
    });
  });

  test('a lossy WebP keeps its alpha', async () => {
    const movie = await open(
      await encodeAnimation(ffmpeg, framesWith([255, 0, 0, 102]), ['-c:v', 'libwebp_anim', 'out.webp']),
    );
    await movie.seek(0.2);
    const image = await capture(movie);
    expect([0, 4, 7].map((y) => pixelAt(image, 10, y)[3])).toEqual([255, 0, 102]);
  });

  test('a frame with no delay lasts for 0.1 s, as in browsers', async () => {
    const file = await encodeAnimation(ffmpeg, framesWith(RED).slice(0, 3), ['out.gif']);
    for (let at = 0; at < file.length; at++)
      if (file[at] === 0x21 && file[at + 1] === 0xf9 && file[at + 2] === 4) file.fill(0, at + 4, at + 6);
    expect((await open(file)).duration).toBe(0.3);
  });

  test('a still, or a picture too large, is refused', async () => {
    const [frame] = framesWith(RED);
    await expectError(
      async () => open(await encodeAnimation(ffmpeg, [frame], ['out.png'])),
      'DECODE_FAILED',
      /still PNG.*Picture\.load/,
    );
    const gif = await encodeAnimation(ffmpeg, [frame], ['out.gif']);
    await expectError(() => open(gif.fill(255, 6, 10)), 'TOO_LARGE', /65535×65535/);
  });
}
