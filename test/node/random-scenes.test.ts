import { capture, Scene } from 'framepipe';
import { sepia, sharpen } from 'framepipe/filters';
import { expect, test } from 'vitest';
import { maxDifference } from '../support/compare.js';
import { recorder } from '../support/graph.js';
import { setUp } from '../support/headless.js';
import { noise, random } from '../support/images.js';
import { i420Init, toI420 } from '../support/yuv.js';

const tilted = (x, z) => [1, 0, 0.3, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, 0, z, 1];

/** Few values for each setting, so that a run keeps crossing between the ways in which a layer is drawn. */
const CHOICES = {
  x: [0, 0, 3, -2.5, 40],
  y: [0, 2, 5],
  width: [undefined, 3, 16, 20.5],
  rotation: [0, 0, 90, 30],
  opacity: [1, 1, 0.5, 0.25, 0],
  cornerRadius: [0, 0, 3],
  crop: [undefined, undefined, [1, 2, 6, 7], [2, 2, 6, 7]],
  flipX: [false, true],
  visible: [true, true, false],
  order: [0, 1, 2],
  blendMode: [
    'normal',
    'normal',
    'multiply',
    { color: { dstFactor: 'constant' }, constant: [0.5, 0.5, 0.5, 0] },
  ],
  matrix: [undefined, undefined, undefined, tilted(0, 0), tilted(0.4, 0.5)],
};

test('after any changes, a live scene has the pixels of one built afresh, and frees all that it held', async () => {
  const { context, feed, picture } = await setUp();
  const next = random(4);
  const pick = (list) => list[Math.floor(next() * list.length)];
  const stream = feed();
  const push = (seed) => stream.push(toI420(noise(16, 16, { seed })), i420Init({ width: 16, height: 16 }));
  push(0);
  const still = await picture(noise(16, 16));
  const nodes = [
    stream,
    still,
    still.pipe(sharpen()).pipe(sepia()),
    feed(noise(10, 12, { alpha: () => 0.6 })),
  ];
  const scene = new Scene({ context, width: 16, height: 16 });
  const layers = nodes.map((node) => scene.add(node));
  const target = scene.pipe(recorder({ pixels: true }));

  for (let step = 0; step < 300; step++) {
    const name = pick(Object.keys(CHOICES));
    pick(layers).set({ [name]: pick(CHOICES[name]) });
    if (step % 7 === 0) push(step);
    if (step % 11 === 0)
      scene.set({
        camera: { eye: [next() - 0.5, 0, pick([2, -2])] },
        background: pick([undefined, [0, 1, 0]]),
      });
    context.render();
    if (step % 3) continue;
    const fresh = new Scene({ context, ...scene.params });
    for (const { node, params } of layers) fresh.add(node, params);
    const expected = await capture(fresh);
    expect(maxDifference(await target.frames.at(-1), expected), `step ${step}`).toBeLessThanOrEqual(1);
    fresh.dispose();
  }
  for (const node of [scene, ...nodes]) node.dispose();
  context.render();
  expect(context.stats.references).toBe(0);
});
