import { capture, MaskSync } from 'framepipe';
import { brightness, mask } from 'framepipe/filters';
import { expect, test } from 'vitest';
import { maxDifference } from '../support/compare.js';
import { expectError, recorder } from '../support/graph.js';
import { setUp } from '../support/headless.js';
import { levelsOf, paint, pixelAt } from '../support/images.js';
import { upTo } from '../support/numbered.js';

/** A red subject that moves a column a frame, in a blue room. */
const roomAt = (step, [width, height] = [32, 4]) =>
  paint(width, height, (x) => (x === step ? [255, 0, 0] : [0, 0, 255]));
const maskAt = (step, [width, height] = [32, 4]) =>
  paint(width, height, (x) => Array(3).fill(x === step ? 255 : 0));
const stampOf = (step) => ({ timestamp: 1e12 + step * 33_367 });

async function rig(options) {
  const { context, feed } = await setUp();
  const [camera, masks] = [feed(), feed()];
  const sync = new MaskSync({ context, ...options });
  camera.pipe(sync, 0);
  masks.pipe(sync, 1);
  const cut = sync.image.pipe(mask(), 0);
  sync.mask.pipe(cut, 1);
  const target = cut.pipe(recorder({ pixels: true }));
  return {
    ...{ context, camera, sync, cut },
    film: (step, size) => camera.push(roomAt(step, size), stampOf(step)),
    answer: (step, size) => masks.push(maskAt(step, size), stampOf(step)),
    /** Where the subject is in each frame that came out. It fails if any shows the room. */
    async seen() {
      context.render();
      const frames = await Promise.all(target.frames);
      for (const frame of frames) expect(levelsOf(frame, 2)).toEqual([0]);
      return frames.map((frame) => upTo(frame.width).find((x) => pixelAt(frame, x, 0)[0] === 255));
    },
  };
}

test('each mask meets its own frame, however long the model takes', async () => {
  const { film, answer, seen } = await rig();
  for (const step of upTo(30)) {
    film(step);
    if (step >= 5 && step % 3) answer(step - 5);
  }
  expect(await seen()).toEqual(upTo(25).filter((step) => (step + 5) % 3));
});

test('a mask may come before its frame', async () => {
  const { film, answer, seen, context } = await rig();
  answer(3);
  context.render();
  for (const step of upTo(5)) film(step);
  expect(await seen()).toEqual([3]);
});

test('nothing shows before the first mask, and the picture holds when masks are late or stop', async () => {
  const { context, sync, cut, film, answer, seen } = await rig({ maxFrames: 4 });
  const late = [];
  sync.on('late', (event) => late.push(event));
  film(0);
  await expectError(() => capture(cut), 'NO_FRAME', /MaskSync/);
  answer(0);
  for (const step of upTo(10)) film(step + 1);
  const { bytesInUse } = context.stats;
  for (const step of upTo(10)) film(step + 11);
  expect(context.stats.bytesInUse).toBe(bytesInUse);
  answer(2);
  expect([await seen(), late]).toEqual([[0], [stampOf(2)]]);
  expect(pixelAt(await capture(cut), 0, 0)).toEqual([255, 0, 0, 255]);
  answer(19);
  answer(18);
  expect(await seen()).toEqual([0, 19]);
});

test('case 18: the mask stays aligned when the camera turns between a frame and its mask', async () => {
  const { film, answer, seen, sync } = await rig();
  film(1);
  film(2, [4, 32]);
  answer(1);
  answer(2, [4, 32]);
  expect([await seen(), sync.image.width]).toEqual([[1, 2], 4]);
});

test('a filter above it may change while a frame waits, and dispose frees every frame', async () => {
  const { context, camera, sync, cut, film, answer } = await rig();
  const dim = camera.pipe(brightness()).addTarget(sync, 0);
  film(1);
  context.render();
  dim.set({ brightness: -0.2 });
  context.render();
  answer(1);
  expect(maxDifference(await capture(cut, { region: [1, 0, 1, 1] }), [204, 0, 0])).toBeLessThanOrEqual(1);
  film(2);
  context.render();
  for (const node of [...sync.inputs, camera, sync]) node.dispose();
  context.render();
  context.trim();
  expect(context.stats.bytesInUse).toBe(0);
});
