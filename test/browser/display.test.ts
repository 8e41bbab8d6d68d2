import { Display, FrameSource, sharedContext } from 'framepipe';
import { sepia } from 'framepipe/filters';
import { describe, expect, onTestFinished, test } from 'vitest';
import { maxDifference } from '../support/compare.js';
import { expectError, growth } from '../support/graph.js';
import { BLUE, CLEAR, flat, letterF, noise, paint, RED } from '../support/images.js';
import { createCanvas, pixelsOf, setUp } from '../support/page.js';
import { spyOn } from '../support/stubs.js';
import { event } from '../support/waiting.js';

describe('fit and background', () => {
  const halves = paint(20, 10, (x) => (x < 5 ? RED : BLUE));
  test.for([
    ['contain', (x, y) => (y < 5 || y >= 15 ? CLEAR : x < 5 ? RED : BLUE), [20, 20]],
    ['cover', () => BLUE, [10, 10]],
    ['fill', (x) => (x < 5 ? RED : BLUE), [20, 33]],
  ])('%s', ([fit, colorAt, size]) => {
    const { context, feed } = setUp();
    const { canvas } = feed(halves).pipe(new Display(createCanvas(...size), { fit }));
    context.render();
    expect(maxDifference(pixelsOf(canvas), paint(...size, colorAt))).toBe(0);
  });

  test('the background shows around and through the picture', () => {
    const canvas = createCanvas(4, 8);
    const { context, feed } = setUp({ canvas });
    feed(flat(4, 4, [255, 0, 0, 128]))
      .pipe(new Display(canvas))
      .set({ background: [0, 0, 1] });
    context.render();
    expect(
      maxDifference(
        pixelsOf(canvas),
        paint(4, 8, (_, y) => (y < 2 || y >= 6 ? BLUE : [128, 0, 127])),
      ),
    ).toBe(0);
  });

  test('a strong reduction does not alias', () => {
    const { context, feed } = setUp();
    const { canvas } = feed(paint(1024, 64, (x) => Array(3).fill(x % 4 ? 0 : 255))).pipe(
      new Display(createCanvas(37, 5), { fit: 'fill' }),
    );
    context.render();
    expect(maxDifference(pixelsOf(canvas), [64, 64, 64])).toBeLessThanOrEqual(1);
  });
});

describe('several canvases', () => {
  test("the context's own canvas keeps its picture and size while larger ones are served", () => {
    const canvas = createCanvas(8, 8);
    const { context, feed } = setUp({ canvas });
    const other = feed();
    const { canvas: second } = other.pipe(new Display(createCanvas(24, 32)));
    other.push(letterF());
    context.render();
    expect(maxDifference(pixelsOf(canvas), flat(8, 8, CLEAR))).toBe(0);
    feed(flat(8, 8, RED)).pipe(new Display(canvas));
    context.render();
    other.push(letterF());
    context.render();
    expect(maxDifference(pixelsOf(canvas), flat(8, 8, RED))).toBe(0);
    expect(maxDifference(pixelsOf(second), letterF())).toBe(0);
  });

  test('a node on several displays is drawn once', async () => {
    const { context, feed } = setUp();
    const shared = feed(noise(8, 8)).pipe(sepia());
    for (let index = 0; index < 3; index++) shared.pipe(new Display(createCanvas(8, 8)));
    expect(await growth(context, () => context.render())).toMatchObject({ draws: 1 + 3 });
  });

  test('a canvas can be used again, from any context', () => {
    const target = createCanvas(24, 32);
    for (const options of [{}, { canvas: createCanvas(1, 1) }, {}]) {
      const { context, feed } = setUp(options);
      const image = noise(24, 32, { seed: Object.keys(options).length });
      feed(image).pipe(new Display(target));
      context.render();
      expect(maxDifference(pixelsOf(target), image)).toBe(0);
      context.dispose();
    }
    const own = createCanvas(24, 32);
    for (const seed of [1, 2]) {
      const { context, feed } = setUp({ canvas: own });
      feed(noise(24, 32, { seed })).pipe(new Display(own));
      context.render();
      expect(maxDifference(pixelsOf(own), noise(24, 32, { seed }))).toBe(0);
      context.dispose();
    }
  });

  test("another context's canvas is refused", async () => {
    const canvas = createCanvas(4, 4);
    setUp({ canvas });
    await expectError(() => setUp().feed().pipe(new Display(canvas)), 'MIXED_CONTEXTS', /fresh canvas/);
    await expectError(() => new Display('#view'), 'INVALID_ARGUMENT', /Pass a canvas/);
  });

  test('sources with no context share one', () => {
    onTestFinished(() => sharedContext().dispose());
    expect([new FrameSource().context, new FrameSource().context]).toEqual([
      sharedContext(),
      sharedContext(),
    ]);
  });
});

describe('flushing', () => {
  test('a display skips to the newest frame', async () => {
    const source = setUp().feed();
    const display = source.pipe(new Display(createCanvas(2, 2)));
    for (const frame of [1, 2, 3]) source.push(flat(2, 2, [frame, 0, 0]), { timestamp: frame * 1e6 });
    expect(await event(display, 'frame')).toEqual({ time: 3 });
  });

  test('it does not depend on animation frames', async () => {
    const source = setUp().feed(flat(2, 2, RED));
    const display = source.pipe(new Display(createCanvas(2, 2)));
    await event(display, 'frame');
    spyOn(window, 'requestAnimationFrame').mockReturnValue(0);
    source.push(flat(2, 2, BLUE));
    await event(display, 'frame');
    expect(maxDifference(pixelsOf(display.canvas), BLUE)).toBe(0);
  });
});
