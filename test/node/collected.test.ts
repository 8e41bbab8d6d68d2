// A disposed node can hold a whole file or a photo's pixels, so a context that lives on must not lead to it.
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { capture, captureFrame, FrameSink, measure, MovieWriter, Scene } from 'framepipe';
import {
  averageColor,
  brightness,
  gaussianBlur,
  generateTable,
  lowPass,
  lut,
  normalBlend,
} from 'framepipe/filters';
import { AlphaVideo, GiftPlayer } from 'framepipe/player';
import { expect, test } from 'vitest';
import { ffmpeg } from '../support/ffmpeg.js';
import { giftMaker } from '../support/gifts.js';
import { chain, recorder } from '../support/graph.js';
import { setUp } from '../support/headless.js';
import { noise } from '../support/images.js';

setFlagsFromString('--expose-gc');
const collectGarbage = runInNewContext('gc');

test('case 23: what was disposed is collected, while its context, source, target and player live on', async () => {
  const { context, picture, feed } = await setUp();
  const lasting = {
    source: feed(noise(8, 8)),
    target: recorder(),
    scene: new Scene({ context, width: 8, height: 8 }),
  };
  const player = new GiftPlayer(lasting.scene);
  lasting.scene.pipe(recorder());

  async function useAndDispose() {
    const file = await giftMaker(ffmpeg).slotted({}, { frames: 2 });
    const table = generateTable((color) => color, 2);
    const nodes = {
      picture: await picture(noise(8, 8)),
      video: await AlphaVideo.open(file, { context, slots: { slot: noise(4, 4) } }),
      pushed: feed(noise(8, 8)),
      blur: gaussianBlur(),
      graded: lut({ table }),
      trail: lowPass(),
      blend: normalBlend(),
      mean: averageColor(),
      sink: new FrameSink(),
      writer: new MovieWriter({ size: [32, 32] }),
    };
    const { blur, graded, trail, blend, mean, sink, writer } = nodes;
    chain(nodes.picture, blur, graded, trail, blend, lasting.target);
    lasting.source.pipe(blend);
    // Planned together with the others, and never described again.
    lasting.source.pipe(recorder());
    for (const reader of [mean, sink, writer]) nodes.video.pipe(reader);
    const layer = lasting.scene.add(nodes.pushed);
    await Promise.all([capture(blend), captureFrame(blend), measure(mean), sink.flush(), writer.addFrame()]);
    await writer.finish();
    const held = { ...nodes, file: file.buffer, table };
    player.once('start', ({ video }) => (held.gift = video));
    expect(await player.play(file)).toMatchObject({ outcome: 'played' });
    for (const node of [layer, ...Object.values(nodes)]) node.dispose();
    context.render();
    return Object.entries(held).map(([name, value]) => [name, new WeakRef(value)]);
  }

  const references = await useAndDispose();
  const alive = async () => {
    await new Promise(setImmediate);
    collectGarbage();
    return references.filter(([, reference]) => reference.deref()).map(([name]) => name);
  };
  await expect.poll(alive, { timeout: 20_000, interval: 500 }).toEqual([]);
  expect([player.disposed, lasting.source.disposed]).toEqual([false, false]);
});

const collected = (references) =>
  expect
    .poll(
      async () => {
        await new Promise(setImmediate);
        collectGarbage();
        return references.filter((reference) => reference.deref()).length;
      },
      { timeout: 20_000, interval: 100 },
    )
    .toBe(0);

test('a branch that feeds no sink is collected once nobody holds it', async () => {
  const { context, feed } = await setUp();
  const source = feed(noise(8, 8));
  const references = [];
  for (const make of [gaussianBlur, lowPass]) {
    await (async () => {
      const first = source.pipe(make());
      references.push(new WeakRef(first));
      await capture(first.pipe(gaussianBlur()));
    })();
  }
  await collected(references);
  // The history has gone too, and only the source's frame is left.
  await expect.poll(() => context.stats.references).toBe(1);
});

test('a branch that feeds a sink, or that is held, outlives a collection', async () => {
  const { context, feed } = await setUp();
  const source = feed(noise(8, 8));
  const [target, lateTarget] = [recorder(), recorder()];
  chain(source, gaussianBlur(), gaussianBlur(), target);
  const held = chain(source, gaussianBlur(), gaussianBlur());
  const dropped = new WeakRef(source.pipe(gaussianBlur()));
  context.render();
  await collected([dropped]);
  source.push(noise(4, 4));
  expect(await capture(held)).toMatchObject({ width: 4 });
  held.pipe(lateTarget);
  context.render();
  expect([target.times.length, lateTarget.times.length]).toEqual([2, 1]);
});

test('disposing a chain from its head visits each node a few times', async () => {
  const { context, feed } = await setUp();
  const nodes = [feed(noise(2, 2)), ...Array.from({ length: 300 }, () => brightness())];
  chain(...nodes, recorder());
  context.render();
  let visits = 0;
  for (const node of nodes) {
    const { inputs } = node;
    Object.defineProperty(node, 'inputs', { get: () => (visits++, inputs) });
  }
  for (const node of nodes) node.dispose();
  expect(visits / nodes.length).toBeLessThan(20);
});
