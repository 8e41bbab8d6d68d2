import { Display, FrameSource, Scene, sharedContext } from 'framepipe';
import { gaussianBlur } from 'framepipe/filters';
import { describe, expect, onTestFinished, test } from 'vitest';
import { maxDifference } from '../support/compare.js';
import { growth } from '../support/graph.js';
import { BLUE, CLEAR, flat, letterF, mirror, noise, paint, pixelAt, RED, slice } from '../support/images.js';
import { createCanvas, mount, pixelsOf, screenshot, setUp } from '../support/page.js';
import { spyOn } from '../support/stubs.js';
import { event, nextTask } from '../support/waiting.js';

const sizeOf = ({ width, height }) => [width, height];
const until = (read) => expect.poll(read, { timeout: 30_000 });

async function frames(count) {
  for (let frame = 0; frame < count; frame++) await new Promise(requestAnimationFrame);
}

/** A canvas in a 200-pixel-wide box on the page. */
function onPage(style, size = [40, 20]) {
  const box = mount(Object.assign(document.createElement('div'), { style: 'width: 200px' }));
  return box.appendChild(Object.assign(createCanvas(...size), { style }));
}

// Replaced before anything reads it, because WebKit's optimised code misses a later replacement.
let pixelRatio = 1;
Object.defineProperty(window, 'devicePixelRatio', { get: () => pixelRatio, configurable: true });

describe('framing', () => {
  const letter = letterF(1);
  test.for([
    [{ fit: 'none', align: [0, 1] }, (x, y) => (x < 6 && y >= 4 ? pixelAt(letter, x, y - 4) : CLEAR)],
    [
      { fit: 'none', mirror: true, pan: [-5, -2] },
      (x, y) => (x < 4 && y < 8 ? pixelAt(mirror(letter), x + 2, y) : CLEAR),
    ],
    [{ fit: 'none', pan: [100, 0], background: [0, 0, 1] }, () => BLUE],
    [
      { fit: 'none', align: [1, 0], viewport: [0, 0.25, 0.5, 0.75] },
      (x, y) => (x < 6 && y >= 3 && y < 11 ? pixelAt(letter, x, y - 3) : CLEAR),
    ],
  ])('%j', ([options, colorAt]) => {
    const { context, feed } = setUp();
    const { canvas } = feed(letter).pipe(new Display(createCanvas(12, 12), options));
    context.render();
    expect(maxDifference(pixelsOf(canvas), paint(12, 12, colorAt))).toBe(0);
  });

  test('zoom, and points both ways, agree with the pixels', () => {
    const { context, feed } = setUp();
    const canvas = onPage('width: 30px; height: 20px');
    const options = { pixelRatio: 2, zoom: 4, pan: [7, -3], mirror: true, viewport: [0.5, 0, 0.5, 1] };
    const display = new Display(canvas, options);
    expect(display.toSource([0, 0])).toBeUndefined();
    feed(paint(120, 120, (x, y) => [2 * x, 2 * y, 0])).pipe(display);
    context.render();
    for (const [x, y] of [
      [31, 2],
      [58, 37],
    ]) {
      const point = [(x + 0.5) / 2, (y + 0.5) / 2];
      const [red, green] = pixelAt(pixelsOf(canvas), x, y);
      expect(display.toSource(point)).toEqual([red / 2 + 0.5, green / 2 + 0.5]);
      expect(display.fromSource(display.toSource(point))).toEqual(point);
    }
  });
});

describe('layout', () => {
  test('the pixels follow the content box and the pixel ratio', async () => {
    const canvas = onPage(
      'box-sizing: border-box; width: 50%; height: 60px; padding: 4px; border: 1px solid; scale: 3',
    );
    const { context, feed } = setUp();
    const display = feed(flat(2, 2, RED)).pipe(new Display(canvas, { fit: 'fill' }));
    context.render();
    expect(sizeOf(canvas)).toEqual([90, 50]);
    canvas.parentElement.style.width = '100px';
    await until(() => sizeOf(canvas)).toEqual([40, 50]);
    pixelRatio = 1.5;
    onTestFinished(() => void (pixelRatio = 1));
    context.render();
    expect([sizeOf(canvas), maxDifference(pixelsOf(canvas), RED)]).toEqual([[60, 75], 0]);
    display.set({ autoSize: false });
    canvas.style.height = '20px';
    await frames(3);
    expect(sizeOf(canvas)).toEqual([60, 75]);
  });

  test.for([
    ['', [40, 20], [40, 20]],
    ['max-width: 100%', [400, 200], [400, 200]],
    ['width: 100%', [40, 20], [400, 200]],
    ['height: 33px', [30, 20], [99, 66]],
    ['display: none; width: 100px', [40, 20], [40, 20]],
  ])("a canvas styled '%s' settles, and its box does not move", async ([style, given, expected]) => {
    for (const own of [false, true]) {
      const canvas = onPage(style, given);
      const before = sizeOf(canvas.getBoundingClientRect());
      const display = setUp(own ? { canvas } : {})
        .feed(flat(2, 1, RED))
        .pipe(new Display(canvas, { pixelRatio: 2 }));
      await event(display, 'frame');
      await frames(3);
      expect(await growth(display.context, () => frames(3))).toMatchObject({ draws: 0 });
      expect([sizeOf(canvas), sizeOf(canvas.getBoundingClientRect())]).toEqual([expected, before]);
    }
  });

  test('a canvas that starts at zero, or is resized by hand, recovers by itself', async () => {
    const { context, feed } = setUp();
    const { canvas } = feed(flat(2, 2, RED)).pipe(new Display(createCanvas(0, 0), { fit: 'fill' }));
    context.render();
    for (const size of [
      [5, 3],
      [9, 7],
    ]) {
      [canvas.width, canvas.height] = size;
      await until(() => maxDifference(pixelsOf(canvas), RED)).toBe(0);
    }
    const offscreen = feed(flat(2, 2, RED)).pipe(new Display(new OffscreenCanvas(0, 4))).canvas;
    context.render();
    offscreen.width = 4;
    context.render();
    expect(maxDifference(pixelsOf(offscreen), RED)).toBe(0);
  });

  test('out of view it draws nothing, and it shows the newest frame on its return', async () => {
    const { context, feed } = setUp();
    const source = feed(flat(4, 4, RED));
    const canvas = onPage('position: relative; top: 5000px', [4, 4]);
    const display = source.pipe(gaussianBlur()).pipe(new Display(canvas));
    const drawsFor = async (color) =>
      (await growth(context, () => (source.push(flat(4, 4, color)), context.render()))).draws;
    await until(() => drawsFor(RED)).toBe(0);
    expect(await drawsFor(BLUE)).toBe(0);
    canvas.style.top = '0';
    await event(display, 'frame');
    expect(maxDifference(pixelsOf(canvas), BLUE)).toBe(0);
    canvas.style.top = '5000px';
    await until(() => drawsFor(RED)).toBe(0);
    canvas.remove();
    await until(() => drawsFor(RED)).toBeGreaterThan(0);
  });
});

describe.for([
  ['its own', true],
  ['another', false],
])('on %s canvas', ([, own]) => {
  test('viewports share it, and clear one at a time', () => {
    const canvas = createCanvas(9, 4);
    const { context, feed } = setUp(own ? { canvas } : {});
    const sources = [0, 1, 2].map((seed) => feed(noise(3, 4, { seed })));
    const displays = sources.map((source, index) =>
      source.pipe(new Display(canvas, { viewport: [index / 3, 0, 1 / 3, 1] })),
    );
    const expectTiles = (...tiles) =>
      expect(
        tiles.map((tile, index) => maxDifference(slice(pixelsOf(canvas), [3 * index, 0, 3, 4]), tile)),
      ).toEqual([0, 0, 0]);
    context.render();
    sources[1].push(flat(3, 4, RED));
    context.render();
    expectTiles(noise(3, 4, { seed: 0 }), RED, noise(3, 4, { seed: 2 }));
    displays[0].clear();
    expectTiles(CLEAR, RED, noise(3, 4, { seed: 2 }));
  });

  test('clear() empties the page at once, and the display can be used again', async () => {
    const canvas = onPage('display: block; background: #00f', [8, 8]);
    const { context, feed } = setUp(own ? { canvas } : {});
    const source = feed(flat(8, 8, RED));
    const display = source.pipe(new Display(canvas));
    context.render();
    expect(maxDifference(await screenshot(canvas), RED)).toBe(0);
    display.clear().clear();
    expect(maxDifference(await screenshot(canvas), BLUE)).toBe(0);
    await event(source.pipe(display), 'frame');
    expect(maxDifference(await screenshot(canvas), RED)).toBe(0);
  });
});

describe('walls', () => {
  test('case 19: 40 canvases and 500 remounts use one context, and an older WebGL canvas survives', () => {
    const older = createCanvas(1, 1).getContext('webgl2');
    const asked = [HTMLCanvasElement, OffscreenCanvas].map(({ prototype }) => spyOn(prototype, 'getContext'));
    onTestFinished(() => sharedContext().dispose());
    const show = (index, canvas = createCanvas(4, 4)) => {
      const source = new FrameSource();
      source.push(noise(4, 4, { seed: index }));
      return [source, source.pipe(new Display(canvas))];
    };
    const wall = Array.from({ length: 40 }, (_, index) => show(index)[1].canvas);
    const spare = createCanvas(4, 4);
    for (let cycle = 0; cycle < 500; cycle++) {
      const nodes = show(cycle, spare);
      if (cycle % 25 === 0) sharedContext().render();
      nodes.forEach((node) => node.dispose());
    }
    const given = asked.flatMap((spy) => spy.mock.results.map(({ value }) => value));
    expect(given.filter((value) => value instanceof WebGL2RenderingContext)).toHaveLength(1);
    expect(wall.map((canvas, seed) => maxDifference(pixelsOf(canvas), noise(4, 4, { seed })))).toEqual(
      Array(40).fill(0),
    );
    expect([older.isContextLost(), sharedContext().stats.references]).toEqual([false, 40]);
  });

  test('case 25: with animation frames stopped, memory and work stay bounded and the newest frames show', async () => {
    const { context, feed } = setUp();
    spyOn(window, 'requestAnimationFrame').mockReturnValue(0);
    const tiles = Array.from({ length: 9 }, () => feed(flat(2, 2, RED))).map((source) => [
      source,
      source.pipe(new Display(createCanvas(2, 2))),
    ]);
    context.render();
    const grown = await growth(context, async () => {
      for (let frame = 1; frame <= 5000; frame++) {
        const image = flat(2, 2, [frame % 256, 0, 0]);
        for (const [source] of tiles) source.push(image);
        if (frame % 1000 === 1) await nextTask();
      }
      await event(tiles[0][1], 'frame');
    });
    expect(grown).toMatchObject({ textures: 0, bytesInUse: 0, idleBytes: 0 });
    expect(grown.draws).toBeLessThanOrEqual(9 * 6);
    for (const [, { canvas }] of tiles) expect(maxDifference(pixelsOf(canvas), [5000 % 256, 0, 0])).toBe(0);
  });

  test('case 40: a scene is drawn once for any number of displays, and memory does not grow with them', async () => {
    const { context, picture } = setUp();
    const scene = new Scene({ context, width: 128, height: 128 });
    scene.add(await picture(noise(128, 128)));
    const bytesWith = (more) => {
      for (let index = 0; index < more; index++) scene.pipe(new Display(createCanvas(10, 10)));
      context.render();
      return context.stats.bytesInUse + context.stats.idleBytes;
    };
    const [, few] = [bytesWith(1), bytesWith(3)];
    expect(bytesWith(12)).toBe(few);
    // The scene, three halvings and the displays.
    expect(await growth(context, () => (scene.invalidate(), context.render()))).toMatchObject({
      draws: 1 + 3 + 16,
    });
  });
});
