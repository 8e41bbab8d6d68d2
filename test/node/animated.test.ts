import { capture, Movie } from 'framepipe';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { checkAnimated, encodeAnimation } from '../support/animated-checks.js';
import { maxDifference } from '../support/compare.js';
import { ffmpeg } from '../support/ffmpeg.js';
import { setUp } from '../support/headless.js';
import { BLUE, flat, GREEN, paint, premultiplied, random, RED, slice } from '../support/images.js';
import { saved } from '../support/written.js';

checkAnimated(setUp, ffmpeg);

test('a GIF with every disposal, in any order, is as libvips draws it', async () => {
  const { context } = await setUp();
  const frames = Array.from({ length: 24 }, (_, index) =>
    paint(16, 16, (x, y) =>
      Math.abs(x - ((5 * index) % 16)) + Math.abs(y - ((3 * index) % 16)) < 4
        ? [RED, GREEN][index & 1]
        : BLUE,
    ),
  );
  const file = await encodeAnimation(ffmpeg, frames, [
    '-vf',
    'split[a][b];[a]palettegen[p];[b][p]paletteuse',
    'out.gif',
  ]);
  const next = random(3);
  const controls = [
    ...Buffer.from(file)
      .toString('latin1')
      .matchAll(/!\xf9[^]{5}\0,/g),
  ].map(({ index }) => index + 3);
  expect(controls).toHaveLength(24);
  for (const at of controls.slice(1)) file[at] = 1 | ((1 + Math.floor(3 * next())) << 2);
  const data = new Uint8ClampedArray(await sharp(file, { animated: true }).ensureAlpha().raw().toBuffer());
  const strip = premultiplied({ width: 16, height: 16 * 24, data });

  const movie = await Movie.open(await saved(file), { context });
  for (const index of [...frames.keys(), 20, 17, 9, 3]) {
    await movie.seek(index / 25);
    expect(
      maxDifference(await capture(movie, { premultiplied: true }), slice(strip, [0, 16 * index, 16, 16])),
    ).toBe(0);
  }
});

test('a translucent frame of an APNG is blended over a translucent one', async () => {
  const { context } = await setUp();
  const frames = [flat(4, 4, [255, 0, 0, 102]), flat(4, 4, [0, 0, 255, 153])];
  const file = Buffer.from(await encodeAnimation(ffmpeg, frames, ['-f', 'apng', 'out.png']));
  file[file.indexOf('fcTL') + 28] = 0;
  file[file.lastIndexOf('fcTL') + 29] = 1;
  const movie = await Movie.open(file, { context });
  await movie.step();
  expect(maxDifference(await capture(movie, { premultiplied: true }), [41, 0, 153, 194])).toBeLessThanOrEqual(
    1,
  );
});
