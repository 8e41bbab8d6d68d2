// What costs nothing on a software rasteriser, and much on a phone's GPU or on Metal.
import { capture, Display } from 'framepipe';
import { brightness, crop, gaussianBlur, sharpen } from 'framepipe/filters';
import { expect, test } from 'vitest';
import { maxDifference } from '../support/compare.js';
import { chain } from '../support/graph.js';
import { flat, photo } from '../support/images.js';
import { createCanvas, pixelsOf, setUp } from '../support/page.js';
import { spyOn } from '../support/stubs.js';

const GL = WebGL2RenderingContext.prototype;

/** Makes the renderer's name a GPU's. */
function onGpu() {
  const { getParameter } = GL;
  spyOn(GL, 'getParameter').mockImplementation(function (name) {
    return name === this.RENDERER ? 'Apple GPU' : getParameter.call(this, name);
  });
}

const filtered = async ({ picture }) =>
  capture(chain(await picture(photo(48, 32)), brightness({ brightness: 0.1 }), sharpen(), gaussianBlur()));

test('a GPU gets the same pixels with no flat varying, and loads no attachment', async () => {
  const expected = await filtered(setUp());
  onGpu();
  const [sources, draws, invalidations] = ['shaderSource', 'drawArrays', 'invalidateFramebuffer'].map(
    (name) => spyOn(GL, name),
  );
  expect(maxDifference(await filtered(setUp()), expected)).toBe(0);
  expect(sources.mock.calls.filter(([, text]) => /\bflat\b/.test(text))).toEqual([]);
  expect(draws.mock.calls.length).toBeGreaterThan(2);
  expect(invalidations).toHaveBeenCalledTimes(draws.mock.calls.length);
});

test.for([
  ['shrinks', (frame) => 1 - frame / 200],
  ['grows', (frame) => 0.7 + frame / 200],
])('a 720p crop that %s for 60 frames asks for few errors, and leaves little idle', async ([, shareAt]) => {
  const { context, picture } = setUp();
  const cropped = crop();
  const source = await picture(flat(1280, 720, [0, 0, 0]));
  chain(
    source,
    cropped,
    sharpen(),
    gaussianBlur({ blurRadiusInPixels: 8 }),
    new Display(createCanvas(640, 360)),
  );
  // Only allocations matter here.
  spyOn(GL, 'drawArrays').mockImplementation(() => {});
  context.render();
  const getError = spyOn(GL, 'getError');
  let idleBytes = 0;
  for (let frame = 1; frame <= 60; frame++) {
    cropped.set({ cropRegion: [0, 0, shareAt(frame), shareAt(frame)] });
    context.render();
    idleBytes = Math.max(idleBytes, context.stats.idleBytes);
  }
  expect(context.stats.texturesCreated).toBeGreaterThan(200);
  expect(getError.mock.calls.length).toBeLessThanOrEqual(30);
  expect(idleBytes).toBeLessThanOrEqual(48 * 2 ** 20);
});

test('on a GPU, displays of two sizes resize no canvas from frame to frame', async () => {
  onGpu();
  const { context, feed } = setUp();
  const source = feed(flat(4, 4, [255, 0, 0]));
  const displays = [16, 8].map((side) => source.pipe(new Display(createCanvas(side, side))));
  context.render();
  const resizes = [OffscreenCanvas, HTMLCanvasElement].map(({ prototype }) =>
    spyOn(prototype, 'width', 'set'),
  );
  source.push(flat(4, 4, [0, 255, 0]));
  context.render();
  expect(resizes.flatMap(({ mock }) => mock.calls)).toEqual([]);
  for (const { canvas } of displays) expect(maxDifference(pixelsOf(canvas), [0, 255, 0])).toBe(0);
});
