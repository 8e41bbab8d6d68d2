import { capture, createContext, Display, FrameSource, Picture, Scene } from 'framepipe';
import * as filters from 'framepipe/filters';
import { beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { openMeter } from '../support/gl-meter.js';
import { photo } from '../support/images.js';
import { createCanvas } from '../support/page.js';
import { spyOn } from '../support/stubs.js';
import { i420Init, toI420 } from '../support/yuv.js';

const [WIDTH, HEIGHT] = [320, 180];
const PIXELS = WIDTH * HEIGHT;
const picture = photo(WIDTH, HEIGHT);

let meter;
beforeEach(() => {
  meter = openMeter();
  return meter.close;
});

function onCanvas(width = WIDTH, height = HEIGHT) {
  const canvas = createCanvas(width, height);
  const context = createContext({ canvas });
  onTestFinished(() => context.dispose());
  return { context, display: new Display(canvas) };
}

/** What the third frame costs. */
function warm(context, change) {
  const frame = () => (change(), context.render());
  frame();
  frame();
  return meter.count(frame);
}

async function chain(nodes) {
  const { context, display } = onCanvas();
  const source = await Picture.load(picture, { context });
  nodes.reduce((node, next) => node.pipe(next), source).pipe(display);
  return { context, source };
}

describe('a warm frame', () => {
  const twenty = () => Array.from({ length: 10 }).flatMap(() => [filters.brightness(), filters.saturation()]);

  test('of 20 colour filters is one read a pixel, three GL calls and no framebuffer', async () => {
    const { context, source } = await chain(twenty());
    expect(await warm(context, () => source.invalidate())).toMatchObject({
      draws: 1,
      calls: 3,
      stalls: 0,
      reads: PIXELS,
      pixelsDrawn: PIXELS,
      bytesUploaded: 0,
      peakBytes: 4 * PIXELS,
    });
    expect(context.stats.framebuffers).toBe(0);
  });

  test('with a slider moving adds one GL call, and no plan, program or timer', async () => {
    const nodes = twenty();
    const { context } = await chain(nodes);
    context.render();
    const { plans, programsLinked } = context.stats;
    const timers = spyOn(globalThis, 'requestAnimationFrame');
    let brightness = 0;
    const { calls } = await warm(context, () => nodes[0].set({ brightness: (brightness += 0.1) }));
    expect([calls, timers.mock.calls.length]).toEqual([4, 0]);
    expect(context.stats).toMatchObject({ plans, programsLinked });
  });

  test('of a wall uploads each byte once, and reads two textures a pixel', async () => {
    const { context, display } = onCanvas(2 * WIDTH, 2 * HEIGHT);
    const scene = new Scene({ context, width: 2 * WIDTH, height: 2 * HEIGHT });
    scene.pipe(display);
    const sources = [0, 1, 2, 3].map(() => new FrameSource({ context }));
    sources.forEach((source, index) =>
      scene.add(source, { x: (index & 1) * WIDTH, y: (index >> 1) * HEIGHT }),
    );
    const planes = toI420(picture);
    const push = () => sources.forEach((source) => source.push(planes, i420Init(picture)));
    expect(await warm(context, push)).toMatchObject({
      draws: 4,
      stalls: 0,
      reads: 4 * 2 * PIXELS,
      pixelsDrawn: 4 * PIXELS,
      bytesUploaded: 4 * 1.5 * PIXELS,
      peakBytes: 4 * 1.5 * PIXELS,
    });
  });

  test('of a gift over a picture is one draw of five reads a pixel', async () => {
    const { context, display } = onCanvas();
    const gift = new FrameSource({ context });
    const over = (await Picture.load(picture, { context })).pipe(filters.normalBlend());
    gift
      .pipe(filters.alphaMask({ alphaSide: 'left' }))
      .pipe(over)
      .pipe(display);
    const packed = photo(2 * WIDTH, HEIGHT);
    const planes = toI420(packed);
    const { draws, reads, stalls } = await warm(context, () => gift.push(planes, i420Init(packed)));
    expect([draws, reads / PIXELS, stalls]).toEqual([1, 5, 0]);
  });

  test.for([4, 16, 64])('of a blur at σ %d reads under 8 texels a pixel', async (blurRadiusInPixels) => {
    const { context, source } = await chain([filters.gaussianBlur({ blurRadiusInPixels })]);
    const { reads, pixelsDrawn, stalls } = await warm(context, () => source.invalidate());
    expect(reads / PIXELS).toBeLessThan(8);
    expect(pixelsDrawn / PIXELS).toBeLessThan(2);
    expect(stalls).toBe(0);
  });
});

test('a capture waits for the GPU only once its fence has passed', async () => {
  const { context, source } = await chain([]);
  const node = source.pipe(filters.sepia());
  await context.prepare(node);
  await capture(node);
  let pending;
  expect(await meter.count(() => void (pending = capture(node)))).toMatchObject({ draws: 1, stalls: 0 });
  await pending;
});
