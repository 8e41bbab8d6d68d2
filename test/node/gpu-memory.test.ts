import { capture, Scene } from 'framepipe';
import { brightness, buffer, sharpen, solidColorGenerator } from 'framepipe/filters';
import { expect, test } from 'vitest';
import { chain, expectError, growth, recorder } from '../support/graph.js';
import { setUp } from '../support/headless.js';
import { noise } from '../support/images.js';

const SIDE = 64;
const IMAGE_BYTES = 4 * SIDE * SIDE;

/** A scene that needs every one of its layers' framebuffers at once. */
function wide(context, count, side) {
  const scene = new Scene({ context, width: side, height: side });
  for (let layer = 0; layer < count; layer++)
    scene.add(solidColorGenerator({ context, outputSize: [side, side] }).pipe(sharpen()), { opacity: 0.5 });
  return scene;
}

test('a plan that needs more than 4 GiB at once is refused before anything is allocated', async () => {
  const { context } = await setUp();
  const scene = wide(context, 70, 4096);
  const refused = () => expectError(() => capture(scene), 'TOO_LARGE', /MiB of GPU memory.*maxGpuBytes/);
  expect(await growth(context, refused)).toMatchObject({ texturesCreated: 0, draws: 0 });
});

test('the limit is on what is needed at once, and spares the other outputs', async () => {
  const { context, feed, errors } = await setUp({ maxGpuBytes: 6 * IMAGE_BYTES });
  const long = chain(feed(noise(SIDE, SIDE)), ...Array.from({ length: 20 }, () => sharpen()), recorder());
  const tooWide = wide(context, 8, SIDE).pipe(recorder());
  context.render();
  expect([long.times.length, tooWide.times.length]).toEqual([1, 0]);
  expect(errors.splice(0)).toMatchObject([{ code: 'TOO_LARGE' }]);
});

test('history cannot grow past the limit', async () => {
  const { context, feed, errors } = await setUp({ maxGpuBytes: 6 * IMAGE_BYTES });
  const source = feed();
  chain(source, brightness(), buffer({ bufferSize: 20 }));
  for (let frame = 0; frame < 20; frame++) source.push(noise(SIDE, SIDE));
  context.render();
  expect(context.stats.bytesInUse).toBeLessThanOrEqual(6 * IMAGE_BYTES);
  expect(errors.splice(0)[0]).toMatchObject({ code: 'TOO_LARGE' });
});
