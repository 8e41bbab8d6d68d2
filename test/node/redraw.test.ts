import { capture, captureFrame, defineFilter, frameLength, pixelFormats, Scene } from 'framepipe';
import * as filters from 'framepipe/filters';
import { describe, expect, test } from 'vitest';
import { maxDifference } from '../support/compare.js';
import { chain, expectError } from '../support/graph.js';
import { setUp } from '../support/headless.js';
import { flat, noise, photo, translucent } from '../support/images.js';
import {
  dice,
  drawsWhole,
  LAYER_CHOICES,
  pixelsShaded,
  smallRect,
  spoilsInvalidated,
  stroke,
} from '../support/redraw.js';
import { factories, sampleOf } from '../support/samples.js';
import { stored } from '../support/stored.js';

const { bilateral, brightness, crop, gaussianBlur, hue, sharpen, vignette } = filters;
const SEEDS = Array.from({ length: Number(process.env.FUZZ ?? 1) * 4 }, (_, seed) => seed + 1);

/** A target that captures the newest frame. One that `holds` keeps it too, as a writer does. */
function lastFrame({ holds = false, skipsFrames = false } = {}) {
  const target = {
    skipsFrames,
    receive({ framebuffer }) {
      target.pixels = stored(framebuffer);
      target.held?.release();
      target.held = holds ? framebuffer.retain() : undefined;
    },
  };
  return target;
}

/** Builds a graph twice: to be drawn in part, and whole. `check` makes an edit to both, and compares their targets. */
async function twins(build, options) {
  const both = [await setUp(options), await setUp(options)];
  spoilsInvalidated(both[0].context);
  drawsWhole(both[1].context);
  const graphs = [];
  for (const tools of both) graphs.push({ ...tools, ...(await build(tools)) });
  async function check(edit, label) {
    for (const graph of graphs) {
      edit(graph);
      graph.context.render();
    }
    for (const [index, { pixels }] of graphs[0].targets.entries())
      expect(maxDifference(await pixels, await graphs[1].targets[index].pixels), label).toBe(0);
  }
  await check(() => {}, 'at first');
  return { check, graphs };
}

describe('a partly redrawn picture equals a whole one', () => {
  test('through every filter, after strokes and under a crop', async () => {
    const roll = dice(1);
    const image = photo(150, 114);
    const { check, graphs } = await twins(({ feed }) => ({ source: feed(image), targets: [] }));
    for (const [name] of factories()) {
      for (const graph of graphs) {
        graph.filter = await sampleOf(name, graph.source);
        graph.targets = [graph.filter.pipe(lastFrame())];
      }
      for (let step = 0; step < 5; step++) {
        const dirtyRect = stroke(image, smallRect(image, roll), roll);
        await check(
          ({ source }) => source.push(image, { dirtyRect, timestamp: 0 }),
          `${name}, stroke ${step}`,
        );
      }
      for (const graph of graphs) {
        graph.filter.removeTarget(graph.targets[0]);
        graph.window = graph.filter.pipe(crop());
        graph.targets = [graph.window.pipe(lastFrame())];
        graph.source.invalidate();
      }
      for (let step = 0; step < 3; step++) {
        const cropRegion = [roll.pick([0, 0.75, roll.next() * 0.75]), roll.next() * 0.75, 0.25, 0.25];
        await check(({ window }) => window.set({ cropRegion }), `${name}, crop ${step}`);
      }
      for (const { filter, window } of graphs) [window, filter].forEach((node) => node.dispose());
    }
  });

  const STEPS = [
    ['brightness', ({ next }) => ({ brightness: next() * 0.2 })],
    ['sharpen', ({ next }) => ({ sharpness: next() })],
    ['gaussianBlur', ({ pick }) => ({ blurRadiusInPixels: pick([1, 3, 9]) })],
    ['boxBlur', ({ pick }) => ({ blurRadiusInPixels: pick([2, 8]) })],
    ['swirl', ({ next }) => ({ radius: 0.2 + next() * 0.3 })],
    ['crop', ({ pick }) => ({ cropRegion: [pick([0, 0.1, 0.3]), pick([0, 0.2]), 0.7, 0.8] })],
    ['vignette', ({ pick }) => ({ outputSize: pick([undefined, [90, 70], [300, 200]]) })],
    ['rotate', ({ pick }) => ({ angle: pick([90, 10]) })],
    ['grain', () => ({})],
    ['sobelEdgeDetection', ({ pick }) => ({ bypass: pick([false, false, true]) })],
    ['multiplyBlend', () => ({})],
    ['lowPass', () => ({})],
  ];

  test.for(SEEDS)('in random graph %i', async (seed) => {
    const roll = dice(seed);
    const { below, pick } = roll;
    const images = [photo(240, 160), translucent(photo(200, 150))];
    const plans = Array.from({ length: 7 }, (_, index) => {
      const [name, paramsFor] = pick(STEPS);
      return { name, paramsFor, params: paramsFor(roll), inputs: [index + below(2), below(index + 2)] };
    });
    const shown = [8, 2 + below(6)];
    const options = { precision: seed % 4 ? 'unorm8' : 'float16', fuse: seed % 3 > 0 };
    const { check } = await twins(({ feed }) => {
      const nodes = images.map((image) => feed(image, { timestamp: 0 }));
      for (const { name, params, inputs } of plans) {
        const filter = filters[name](params);
        for (const input of inputs.slice(0, name.endsWith('Blend') ? 2 : 1)) nodes[input].pipe(filter);
        nodes.push(filter);
      }
      const targets = shown.map((at, index) =>
        nodes[at].pipe(lastFrame({ holds: !index, skipsFrames: !index })),
      );
      return { nodes, targets };
    }, options);

    for (let step = 1; step <= 60; step++) {
      const edits = Array.from({ length: 1 + below(3) }, () => {
        const [kind, source, filter] = [below(20), below(2), below(plans.length)];
        const params = plans[filter].paramsFor(roll);
        if (kind === 0) return ({ nodes }) => nodes[2 + filter].set(params);
        if (kind === 1) return ({ nodes }) => void capture(nodes[2 + filter]);
        if (kind === 2 && step % 3 === 0) return ({ context }) => context.trim();
        const dirtyRect = stroke(images[source], smallRect(images[source], roll), roll);
        const frame = { ...images[source], data: images[source].data.slice() };
        const init = { timestamp: step * 1e5, dirtyRect: kind === 3 ? undefined : dirtyRect };
        return ({ nodes }) => nodes[source].push(frame, init);
      });
      await check((graph) => edits.forEach((edit) => edit(graph)), `step ${step}`);
    }
  });

  test.for(SEEDS)('in random scene %i, which then frees all that it held', async (seed) => {
    const roll = dice(seed);
    const { below, pick } = roll;
    const images = [photo(260, 180), photo(48, 36), translucent(photo(120, 100))];
    const opaque = (image) => ({ format: 'RGBX', codedWidth: image.width, codedHeight: image.height });
    const push = (source, index, init) =>
      index < 2
        ? source.push(images[index].data, { ...opaque(images[index]), ...init })
        : source.push(images[2], init);
    const { check, graphs } = await twins(async ({ context, feed, picture }) => {
      const sources = images.map(() => feed());
      sources.forEach((source, index) => push(source, index));
      const still = await picture(photo(170, 130));
      const inner = new Scene({ context, width: 150, height: 120, background: [0, 0, 0.5, 0.5] });
      const scene = new Scene({ context, width: 260, height: 180 });
      const layers = [
        scene.add(chain(sources[0], sharpen(), gaussianBlur({ blurRadiusInPixels: 2 }), hue())),
        scene.add(still, { x: 30, y: 20 }),
        scene.add(inner.pipe(sharpen()), { x: 120, y: 20 }),
        scene.add(sources[1], { x: 30, y: 90 }),
        scene.add(sources[0], { width: 70, mask: sources[2] }),
        inner.add(sources[2]),
        inner.add(sources[1]),
      ];
      const targets = [chain(scene, hue(), sharpen(), vignette(), lastFrame({ skipsFrames: true }))];
      if (seed % 2) targets.push(scene.pipe(lastFrame()));
      return { sources, layers, targets, roots: [...sources, still, inner, scene] };
    });

    for (let step = 0; step < 100; step++) {
      const [kind, layer, source] = [below(10), below(7), below(3)];
      const name = pick(kind ? ['x', 'y'] : Object.keys(LAYER_CHOICES));
      const value = pick(LAYER_CHOICES[name]);
      const dirtyRect = stroke(images[source], smallRect(images[source], roll), roll);
      const other = pick(Object.keys(LAYER_CHOICES));
      const changes = { [name]: value, ...(!kind && { [other]: pick(LAYER_CHOICES[other]) }) };
      await check(({ sources, layers }) => {
        if (kind < 4) layers[layer].set(changes);
        push(sources[source], source, source === 1 ? {} : { dirtyRect });
      }, `step ${step}`);
    }
    const [{ context, roots }] = graphs;
    for (const node of roots) node.dispose();
    context.render();
    expect(context.stats.references).toBe(0);
  });

  test('under a uniform that is a function, though only another layer has changed', async () => {
    let level = 0;
    const uniforms = () => ({ level: () => level });
    const dimmed = defineFilter({ name: 'dimmed', uniforms, glsl: 'return image.rgb * level;' });
    const { check } = await twins(async ({ context, feed, picture }) => {
      const [scene, inset] = [new Scene({ context, width: 200, height: 150 }), feed(noise(16, 16))];
      scene.add((await picture(photo(200, 150))).pipe(dimmed()));
      scene.add(inset, { opacity: 0.5 });
      return { inset, targets: [scene.pipe(lastFrame())] };
    });
    for (level of [0.2, 0.4, 0.6, 0.8]) await check(({ inset }) => inset.invalidate(), `level ${level}`);
  });

  test('in every pixel format, turned, and with padding', async () => {
    const roll = dice(2);
    const size = { codedWidth: 160, codedHeight: 128 };
    for (const format of pixelFormats()) {
      const visibleRect = { x: 2 + roll.below(4), y: 1 + roll.below(4), width: 151, height: 119 };
      const init = { ...size, format, visibleRect, rotation: roll.pick([0, 90, 180]) };
      const bytes = new Uint8Array(frameLength(init));
      const { context, feed } = await setUp();
      const [source, whole] = [feed(bytes, init), feed()];
      const target = source.pipe(lastFrame());
      for (let step = 0; step < 5; step++) {
        // One sample of any plane, wherever that shows.
        const before = await stored(feed(bytes, { ...size, format }));
        for (let at = roll.below(bytes.length / 2) * 2; !bytes[at];) bytes[at] = 192;
        const after = await stored(feed(bytes, { ...size, format }));
        const changed = [...after.data.keys()]
          .filter((at) => after.data[at] !== before.data[at])
          .map((at) => at >> 2);
        const [xs, ys] = [changed.map((at) => at % 160), changed.map((at) => Math.floor(at / 160))];
        const [x, y] = [Math.min(...xs), Math.min(...ys)];
        const dirtyRect = changed.length
          ? { x, y, width: Math.max(...xs) + 1 - x, height: Math.max(...ys) + 1 - y }
          : undefined;
        source.push(bytes, { ...init, dirtyRect });
        whole.push(bytes, init);
        context.render();
        expect(maxDifference(await target.pixels, await stored(whole)), format).toBe(0);
      }
      context.dispose();
    }
  });
});

describe('pixels shaded', () => {
  const [WIDTH, HEIGHT] = [640, 360];
  const SCREEN = WIDTH * HEIGHT;
  const sink = () => ({ receive() {} });

  test('a live inset under still layers costs its own area', async () => {
    const { context, feed, picture } = await setUp();
    const scene = new Scene({ context, width: WIDTH, height: HEIGHT });
    const inset = feed(noise(64, 36));
    const veil = await picture(flat(WIDTH, HEIGHT, [9, 9, 9, 20]));
    scene.add(inset, { x: 100, y: 100 });
    for (let count = 0; count < 10; count++) scene.add(veil);
    chain(scene, hue(), sharpen(), vignette(), sink());
    const frame = () => pixelsShaded(context, () => (inset.push(noise(64, 36)), context.render()));
    expect(frame()).toBeGreaterThan(12 * SCREEN);
    frame();
    expect(frame()).toBeLessThan(13 * (64 + 20) * (36 + 20));
  });

  test('a moving layer costs where it was and where it is', async () => {
    const { context, picture } = await setUp();
    const scene = new Scene({ context, width: WIDTH, height: HEIGHT });
    scene.add(await picture(photo(WIDTH, HEIGHT)));
    const layer = scene.add(await picture(noise(40, 40)));
    scene.pipe(sink());
    const moveTo = (x) => pixelsShaded(context, () => (layer.set({ x }), context.render()));
    [10, 20].forEach(moveTo);
    expect(moveTo(500)).toBe(3 * 40 * 40);
  });

  test('a stroke on a mask costs in proportion to the stroke', async () => {
    const { context, feed, picture } = await setUp();
    const image = noise(WIDTH, HEIGHT);
    const [mask, blend] = [feed(image), filters.multiplyBlend()];
    chain(await picture(photo(WIDTH, HEIGHT)), bilateral(), blend);
    chain(
      mask,
      gaussianBlur({ blurRadiusInPixels: 1 }),
      blend,
      sharpen(),
      hue(),
      sharpen(),
      vignette(),
      sink(),
    );
    const paint = (side) =>
      pixelsShaded(context, () => {
        mask.push(image, { dirtyRect: { x: 200, y: 100, width: side, height: side } });
        context.render();
      });
    const passes = context.explain(blend).passes.length + 2;
    [8, 8, 8].forEach(paint);
    for (const side of [8, 32, 128]) {
      const pixels = paint(side);
      expect(pixels).toBeGreaterThan(side ** 2);
      expect(pixels).toBeLessThan(passes * (side + 56) ** 2);
    }
  });

  test('a frame in which everything changes draws each pass once, and holds nothing', async () => {
    const { context, feed } = await setUp();
    const source = feed(noise(WIDTH, HEIGHT));
    const scene = new Scene({ context, width: WIDTH, height: HEIGHT });
    scene.add(source);
    chain(scene, sharpen(), sink());
    for (let frame = 0; frame < 3; frame++)
      expect(pixelsShaded(context, () => (source.invalidate(), context.render()))).toBe(2 * SCREEN);
    expect(context.stats.references).toBe(1);
  });

  test('a crop computes only its part, live or captured, and a pan only what it uncovers', async () => {
    const { context, picture } = await setUp();
    const source = await picture(photo(WIDTH, HEIGHT));
    const window = chain(source, sharpen(), sharpen(), crop({ cropRegion: [0.5, 0.5, 0.25, 0.25] }));
    expect(await pixelsShaded(context, () => capture(window))).toBeLessThan(2.2 * (SCREEN / 16));
    chain(window, sink());
    expect(pixelsShaded(context, () => context.render())).toBeLessThan(2.2 * (SCREEN / 16));
    window.set({ cropRegion: [0.525, 0.5, 0.25, 0.25] });
    expect(pixelsShaded(context, () => context.render())).toBeLessThan(1.2 * (SCREEN / 16));
  });

  test.for([{}, { x: 0.5 }])('a partly covered layer at %o computes only what shows', async (place) => {
    const { context, feed, picture } = await setUp();
    const scene = new Scene({ context, width: WIDTH, height: HEIGHT });
    const source = feed(noise(WIDTH, HEIGHT));
    scene.add(chain(source, brightness(), sharpen(), sharpen()), place);
    scene.add(await picture(photo(WIDTH, 300)));
    scene.pipe(sink());
    context.render();
    const pixels = pixelsShaded(context, () => (source.invalidate(), context.render()));
    expect(pixels - WIDTH * 300).toBeLessThan(4 * WIDTH * 70);
  });
});

describe('dirtyRect', () => {
  const dirtyRect = { x: 0, y: 0, width: 4, height: 4 };

  test('is refused unless it is a rect, and the frame after a refused one is taken whole', async () => {
    const { feed } = await setUp();
    const source = feed(noise(160, 120));
    const image = noise(160, 120, { seed: 2 });
    for (const bad of [[0, 0, 4, 4], null, { width: -1, height: 1 }, { ...dirtyRect, x: NaN }])
      await expectError(() => source.push(image, { dirtyRect: bad }), 'INVALID_FRAME', /dirtyRect/);
    source.push(image, { dirtyRect });
    expect(maxDifference(await capture(source), image)).toBe(0);
  });

  test('counts for nothing in a first frame, or one of another size', async () => {
    const { feed } = await setUp();
    const source = feed();
    for (const image of [noise(160, 120), noise(120, 160)]) {
      source.push(image, { dirtyRect });
      expect(maxDifference(await capture(source), image)).toBe(0);
    }
  });

  test('leaves a frame that a target holds as it was, and loses none of many strokes', async () => {
    const { context, feed } = await setUp();
    const roll = dice(3);
    const image = noise(200, 160);
    const source = feed(image);
    const target = source.pipe(lastFrame({ skipsFrames: true, holds: true }));
    for (const count of [1, 1, 1, 1, 100]) {
      const [before, held] = [await target.pixels, target.held?.retain()];
      for (let done = 0; done < count; done++)
        source.push(image, { dirtyRect: stroke(image, smallRect(image, roll), roll) });
      context.render();
      expect(maxDifference(await target.pixels, image)).toBe(0);
      if (held) expect(maxDifference(await stored(held), before)).toBe(0);
    }
  });
});

test('for YUV, a scene is drawn only under the layers that lie over its picture', async () => {
  const { context, feed } = await setUp();
  const [width, height] = [640, 360];
  const scene = new Scene({ context, width, height });
  scene.add(
    feed(new Uint8Array(4 * width * height), { format: 'RGBX', codedWidth: width, codedHeight: height }),
  );
  scene.add(feed(noise(40, 16)), { x: 7, y: 9, opacity: 0.5 });
  const shaded = await pixelsShaded(context, () => captureFrame(scene, { format: 'I420' }));
  // A fragment packs eight pixels.
  expect(shaded).toBeGreaterThan((width * height) / 8);
  expect(shaded).toBeLessThan((width * height) / 7);
});
