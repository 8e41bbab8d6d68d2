import { capture, defineFilter, draw } from 'framepipe';
import * as filters from 'framepipe/filters';
import { describe, expect, test } from 'vitest';
import { maxDifference } from '../support/compare.js';
import { chain, growth, identity, recorder } from '../support/graph.js';
import { setUp } from '../support/headless.js';
import { flat, noise, paint, photo, smooth } from '../support/images.js';
import { i420Init, toI420 } from '../support/yuv.js';

const { alphaMask, brightness, contrast, crop, gaussianBlur, hue, normalBlend, sepia, sharpen, vignette } =
  filters;
const passesOf = (node) =>
  node.context.explain(node).passes.map(({ stages, reason }) => [stages.join(' '), reason]);
const times = (count, make) => Array.from({ length: count }, make);

describe('explain', () => {
  test('colour stages fuse with each other, into a blend and onto a blur', async () => {
    const image = smooth(32, 16);
    const { feed } = await setUp();
    const blend = chain(feed(toI420(image), i420Init(image)), gaussianBlur(), sepia(), normalBlend());
    chain(feed(toI420(image), i420Init(image)), alphaMask({ alphaSide: 'left' }), blend);
    expect(passesOf(blend.pipe(vignette()))).toEqual([
      ['I420', 'sampled freely'],
      ['gaussianBlur (shrink)', 'sampled freely'],
      ['gaussianBlur (both ways)', 'sampled freely'],
      ['gaussianBlur sepia I420 alphaMask normalBlend vignette capture', 'output'],
    ]);
  });

  test('a node is stored only if two of its readers lead to a sink', async () => {
    const shared = (await (await setUp()).picture(smooth(8, 8))).pipe(sepia());
    const [first, second] = [shared.pipe(contrast()), shared.pipe(hue())];
    first.pipe(recorder());
    expect(passesOf(first)).toEqual([['sepia contrast', 'output']]);
    second.pipe(recorder());
    expect(passesOf(first)).toEqual([
      ['sepia', 'several readers'],
      ['contrast', 'output'],
    ]);
  });

  test('a stage that is not linear is not run at the size of a blend that stretches it', async () => {
    const { picture } = await setUp();
    const blend = (await picture(smooth(16, 16))).pipe(normalBlend());
    chain(await picture(noise(9, 9)), contrast(), blend);
    expect(passesOf(blend)[0]).toEqual(['contrast', 'rescaled by its reader']);
  });

  test('past its budget a pass is split', async () => {
    const { picture } = await setUp();
    let node = await picture(flat(4, 4, [0, 0, 0]));
    for (let layer = 0; layer < 40; layer++) {
      node = node.pipe(normalBlend());
      (await picture(paint(4, 4, (x, y) => (x + 4 * y === layer % 16 ? [layer, 0, 0] : [0, 0, 0, 0])))).pipe(
        node,
      );
    }
    expect(passesOf(node).map(([, reason]) => reason)).toEqual([
      ...times(3, () => 'shader budget'),
      'output',
    ]);
    const newest = (pixel) => (pixel < 8 ? pixel + 32 : pixel + 16);
    expect(
      maxDifference(
        await capture(node),
        paint(4, 4, (x, y) => [newest(x + 4 * y), 0, 0]),
      ),
    ).toBe(0);
  });
});

test.for([true, false])('a window past the edge of a crop reads that edge (fuse: %s)', async (fuse) => {
  const shift = defineFilter({
    name: 'shift',
    build: (_, [image]) => draw({ name: 'shift', inputs: { image: { image, window: [0.5, 0, 1, 1] } } }),
  });
  const source = await (await setUp({ fuse })).picture(paint(8, 1, (x) => [x, 0, 0]));
  const half = defineFilter({
    name: 'half',
    build: (_, [image]) =>
      draw({ name: 'half', size: [4, 1], inputs: { image: { image, window: [0, 0, 0.5, 1] } } }),
  });
  expect(
    maxDifference(
      await capture(chain(source, half(), shift())),
      paint(4, 1, (x) => [Math.min(x + 2, 3), 0, 0]),
    ),
  ).toBe(0);
});

describe('precision', () => {
  const exposure = defineFilter({
    name: 'exposure',
    params: { gain: { type: 'number', default: 1 } },
    glsl: 'return image.rgb * gain;',
  });
  const ramp = paint(256, 1, (x) => [x, x, x]);

  test.for([true, false])('8 bits clamp between stages (fuse: %s)', async (fuse) => {
    const { picture } = await setUp({ fuse });
    const result = await capture(
      chain(await picture(ramp), brightness({ brightness: 0.4 }), brightness({ brightness: -0.4 })),
    );
    expect(
      maxDifference(
        result,
        paint(256, 1, (x) => times(3, () => Math.min(x, 153))),
      ),
    ).toBe(0);
  });

  test.for([true, false])('float16 neither clamps nor bands (fuse: %s)', async (fuse) => {
    const { picture, feed } = await setUp({ fuse, precision: 'float16' });
    const translucent = paint(256, 1, (x) => [x, x, x, 128]);
    for (const gain of [16, 1 / 16]) {
      for (const [source, image] of [
        [await picture(ramp), ramp],
        [feed(translucent), translucent],
      ]) {
        const result = await capture(chain(source, exposure({ gain }), exposure({ gain: 1 / gain })));
        expect(maxDifference(result, image)).toBeLessThanOrEqual(1);
      }
    }
  });
});

describe('work that is not done again', () => {
  test('picture → blur → blend with a camera blurs once', async () => {
    const { context, feed, picture } = await setUp();
    const camera = feed(smooth(32, 32));
    const blend = camera.pipe(normalBlend());
    chain(
      await picture(noise(32, 32, { alpha: () => 0.5 })),
      gaussianBlur({ blurRadiusInPixels: 5 }),
      sepia(),
      blend,
      recorder(),
    );
    context.render();
    expect(passesOf(blend).at(-2)).toEqual(['gaussianBlur sepia', 'still under live']);
    const frame = () => (camera.push(smooth(32, 32)), context.render());
    expect(await growth(context, frame)).toMatchObject({ draws: 1, plans: 0, programsLinked: 0 });
  });

  test('with two cameras, each branch is drawn only for its own frames', async () => {
    const { context, feed } = await setUp();
    const [slow, fast] = [feed(smooth(8, 8)), feed(smooth(8, 8))];
    fast.pipe(chain(slow, gaussianBlur(), normalBlend())).pipe(recorder());
    for (let turn = 0; turn < 2; turn++) {
      slow.push(smooth(8, 8));
      context.render();
      expect(await growth(context, () => (fast.push(smooth(8, 8)), context.render()))).toMatchObject({
        draws: 1,
      });
    }
  });

  test('a moving slider redraws only from its own filter down', async () => {
    const { context, picture } = await setUp({ fuse: false });
    const nodes = times(20, () => brightness());
    chain(await picture(smooth(8, 8)), ...nodes, recorder());
    const slide = (value) => (nodes[14].set({ brightness: value }), context.render());
    [0, 0.1].forEach(slide);
    expect(await growth(context, () => slide(0.2))).toMatchObject({ draws: 6, plans: 0, texturesCreated: 0 });
  });

  test('case 41: a hundred equal filters link one program', async () => {
    const { context, picture } = await setUp();
    const source = await picture(smooth(8, 8));
    for (let index = 0; index < 100; index++) chain(source, sepia({ intensity: index / 100 }), recorder());
    expect(await growth(context, () => context.render())).toMatchObject({ programsLinked: 1, draws: 100 });
  });

  test('case 41: after prepare, sliders compile and allocate nothing', async () => {
    const { context, picture } = await setUp();
    const [first, last] = [contrast(), hue()];
    chain(await picture(smooth(16, 16)), first, sharpen(), last, recorder());
    await context.prepare(last);
    const slide = () => {
      for (const value of [0, 1, 1.5]) {
        first.set({ contrast: value });
        last.set({ hue: value * 90 });
        context.render();
      }
    };
    expect(await growth(context, slide)).toMatchObject({
      programsLinked: 0,
      texturesCreated: 0,
      plans: 0,
      draws: 6,
    });
  });

  test.for(['opaque', 'translucent'])(
    "a blur's slider compiles nothing from σ 0 to 200 on an %s picture",
    async (kind) => {
      const { context, picture } = await setUp();
      const blur = (await picture(noise(64, 48, { alpha: () => (kind === 'opaque' ? 1 : 0.5) }))).pipe(
        gaussianBlur(),
      );
      blur.pipe(sepia()).pipe(recorder());
      context.render();
      const slide = () =>
        [0, 1, 3, 4, 9, 16, 64, 200].forEach(
          (sigma) => (blur.set({ blurRadiusInPixels: sigma }), context.render()),
        );
      expect(await growth(context, slide)).toMatchObject({ programsLinked: 0 });
    },
  );
});

describe('the framebuffer cache', () => {
  test('a chain of 50 unfused filters holds at most 3 framebuffers', async () => {
    const { context, feed } = await setUp({ fuse: false });
    const source = feed();
    const last = chain(source, ...times(50, () => identity()));
    last.pipe(recorder());
    for (let frame = 0; frame < 3; frame++) source.push(noise(8, 8, { seed: frame }));
    expect(maxDifference(await capture(last), noise(8, 8, { seed: 2 }))).toBe(0);
    expect(context.stats.framebuffers).toBeLessThanOrEqual(3);
  });

  test('case 21: idle bytes stay within the budget, and trim frees them', async () => {
    const cacheBytes = 200_000;
    const { context, picture } = await setUp({ cacheBytes });
    let source = await picture(photo(100, 100));
    const cropped = source.pipe(crop());
    cropped.pipe(recorder());
    let most = 0;
    const render = () => (context.render(), (most = Math.max(most, context.stats.idleBytes)));
    for (let step = 0; step < 1000; step++) {
      cropped.set({ cropRegion: [0, 0, 0.5 + (step % 50) / 100, 0.5 + Math.floor(step / 50) / 100] });
      render();
    }
    for (let swap = 0; swap < 200; swap++) {
      source.dispose();
      source = (await picture(flat(20 + swap, 20, [9, 9, 9]))).addTarget(cropped);
      render();
    }
    expect(most).toBeLessThanOrEqual(cacheBytes);
    expect(most).toBeGreaterThan(cacheBytes / 2);
    context.trim();
    expect(context.stats).toMatchObject({ idleBytes: 0, textures: 1, programsLinked: 1 });
  });

  test('case 22: nothing of a recycled framebuffer shows, and uv spans 0 to 1', async () => {
    const { context, picture } = await setUp({ fuse: false });
    await capture(chain(await picture(flat(300, 200, [255, 0, 255])), identity(), identity(), identity()));
    const source = await picture(flat(300, 200, [0, 0, 0, 0]));
    const coordinates = defineFilter({ name: 'uv', alpha: 'straight', glsl: 'return vec4(uv, 0.0, 1.0);' });
    const reused = await growth(context, async () => {
      expect(
        maxDifference(await capture(source.pipe(identity()), { premultiplied: true }), [0, 0, 0, 0]),
      ).toBe(0);
      const expected = paint(300, 200, (x, y) => [((x + 0.5) / 300) * 255, ((y + 0.5) / 200) * 255, 0]);
      expect(maxDifference(await capture(source.pipe(coordinates())), expected)).toBeLessThanOrEqual(1);
    });
    expect(reused.texturesCreated).toBeLessThanOrEqual(1);
  });
});
