import { capture, measure } from 'framepipe';
import * as filters from 'framepipe/filters';
import { expect, test } from 'vitest';
import { HEIGHT, patchy, WIDTH } from '../../support/awkward-inputs.js';
import { maxDifference } from '../../support/compare.js';
import { straight } from '../../support/feature-reference.js';
import { setUp } from '../../support/headless.js';
import { flat, noise, paint, pixelAt, premultiplied } from '../../support/images.js';
import { mix } from '../../support/reference.js';
import { stored } from '../../support/stored.js';

const frames = [1, 2, 3, 4, 5, 6].map((seed) => premultiplied(noise(7, 5, { seed, alpha: patchy })));

test.for([undefined, 3])('buffer delays by %s frames, and holds no more', async (bufferSize) => {
  const { context, feed } = await setUp();
  const source = feed();
  const filter = source.pipe(filters.buffer({ bufferSize }));
  const held = [];
  for (const [index, frame] of frames.entries()) {
    source.push(frame, { premultiplied: true });
    expect(maxDifference(await stored(filter), frames[index - (bufferSize ?? 1)] ?? frame)).toBe(0);
    held.push(context.stats.references);
  }
  expect(held[5]).toBe(held[4]);
  expect(maxDifference(await stored(filter.set({ bufferSize: 1 })), frames[4])).toBe(0);
});

test.for([undefined, 0.8])('highPass is the distance from lowPass at strength %s', async (filterStrength) => {
  const source = (await setUp()).feed();
  const [low, high] = [filters.lowPass, filters.highPass].map((factory) =>
    source.pipe(factory({ filterStrength })),
  );
  let past = [...frames[0].data];
  for (const frame of frames) {
    source.push(frame, { premultiplied: true });
    past = past.map((level, at) => mix(frame.data[at], level, filterStrength ?? 0.5));
    const settled = { ...frame, data: past };
    const expected = paint(7, 5, (x, y) => {
      const [now, before] = [pixelAt(frame, x, y), straight(pixelAt(settled, x, y))];
      return [...straight(now).map((value, channel) => now[3] * Math.abs(value - before[channel])), now[3]];
    });
    expect(maxDifference(await stored(low), settled)).toBeLessThanOrEqual(1);
    expect(maxDifference(await stored(high), expected)).toBeLessThanOrEqual(1);
  }
});

test('motionDetector marks what moves, and gives its middle and its share', async () => {
  const inPatch = (x, y) => x >= 30 && y >= 4 && y < 9;
  const source = (await setUp()).feed(flat(WIDTH, HEIGHT, [0, 0, 0, 0]));
  const filter = source.pipe(filters.motionDetector());
  expect(await measure(filter)).toEqual({ centroid: undefined, intensity: 0 });
  source.push(paint(WIDTH, HEIGHT, (x, y) => (inPatch(x, y) ? [255, 0, 0, 128] : [30, 30, 30])));
  expect(await measure(filter)).toEqual({
    centroid: [expect.closeTo(33.5 / WIDTH, 5), expect.closeTo(6.5 / HEIGHT, 5)],
    intensity: 35 / (WIDTH * HEIGHT),
  });
  const marks = paint(WIDTH, HEIGHT, (x, y) =>
    inPatch(x, y) ? [(255 * (x + 0.5)) / WIDTH, (255 * (y + 0.5)) / HEIGHT, 255] : [0, 0, 0, 0],
  );
  expect(maxDifference(await capture(filter), marks)).toBeLessThanOrEqual(1);
  expect((await measure(filter.set({ lowPassFilterStrength: 0.3 }))).intensity).toBe(0);
});
