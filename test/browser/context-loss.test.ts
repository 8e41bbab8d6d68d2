import { capture, Display, Movie } from 'framepipe';
import { gaussianBlur, lowPass, normalBlend } from 'framepipe/filters';
import { describe, expect, test } from 'vitest';
import { maxDifference } from '../support/compare.js';
import { chain, expectError, nextTask } from '../support/graph.js';
import { flat, letterF, noise } from '../support/images.js';
import { createCanvas, encodeMovie, event, pixelsOf, setUp } from '../support/page.js';
import { i420Init, toI420 } from '../support/yuv.js';

async function lose(context) {
  const extension = context.gl.getExtension('WEBGL_lose_context');
  extension.loseContext();
  await event(context, 'lost');
  return async () => {
    await nextTask();
    extension.restoreContext();
    await event(context, 'restored');
  };
}

/** The canvas as the next draw leaves it. */
function nextPicture(display) {
  return new Promise((resolve) => display.once('frame', () => resolve(pixelsOf(display.canvas))));
}

describe.for(['its own', 'a second'])('case 24, on %s canvas', (which) => {
  test('a picture and a paused movie come back three times, with no code in the app', async () => {
    const canvas = createCanvas(48, 64);
    const { context, picture } = setUp(which === 'its own' ? { canvas } : {});
    const movie = await Movie.open(await encodeMovie([letterF(8)]), { context });
    const blend = movie.pipe(normalBlend());
    const display = chain(
      await picture(noise(48, 64, { alpha: () => 0.5 })),
      gaussianBlur(),
      blend,
      new Display(canvas),
    );
    const before = await nextPicture(display);
    for (let round = 0; round < 3; round++) {
      const restore = await lose(context);
      await restore();
      expect(maxDifference(await nextPicture(display), before)).toBe(0);
    }
  });
});

test('case 24: a pending capture settles, and pushed frames and history wait for the next frame', async () => {
  const { context, feed } = setUp();
  const grey = (level) => [toI420(flat(4, 4, [level, level, level])), i420Init({ width: 4, height: 4 })];
  const source = feed(...grey(255));
  const filter = source.pipe(lowPass());
  const pending = expectError(() => capture(filter), 'CONTEXT_LOST', /restored/);
  const restore = await lose(context);
  await pending;
  source.push(...grey(255));
  await expectError(() => capture(filter), 'CONTEXT_LOST', /restored/);
  await restore();
  await expectError(() => capture(filter), 'NO_FRAME', /FrameSource/);
  source.push(...grey(0));
  expect(maxDifference(await capture(filter), [0, 0, 0])).toBe(0);
  expect(context.gl.getError()).toBe(0);
});

test('case 24: a context of our own making is replaced if it is never restored', async () => {
  const { context, picture } = setUp();
  const display = (await picture(letterF())).pipe(new Display(createCanvas(24, 32)));
  await nextPicture(display);
  const lostGl = context.gl;
  await lose(context);
  expect(maxDifference(await nextPicture(display), letterF())).toBe(0);
  expect(context.gl).not.toBe(lostGl);
});
