import { capture, captureFrame } from 'framepipe';
import { expect, test } from 'vitest';
import { maxDifference, psnr } from '../support/compare.js';
import { growth } from '../support/graph.js';
import { setUp } from '../support/headless.js';
import { paint, photo, pixelAt } from '../support/images.js';

/** The mean over each output pixel's exact area. */
function boxReduced(image, [width, height]) {
  const [across, down] = [image.width / width, image.height / height];
  const overlap = (pixel, from, span) => Math.min(pixel + 1, from + span) - Math.max(pixel, from);
  return paint(width, height, (x, y) => {
    const sum = [0, 0, 0];
    for (let row = Math.floor(y * down); row < (y + 1) * down; row++) {
      for (let column = Math.floor(x * across); column < (x + 1) * across; column++) {
        const weight = (overlap(row, y * down, down) * overlap(column, x * across, across)) / (across * down);
        sum.forEach((_, channel) => (sum[channel] += weight * pixelAt(image, column, row)[channel]));
      }
    }
    return sum;
  });
}

async function reduce(node, size) {
  const { data } = await captureFrame(node, { size, fit: 'fill' });
  return { width: size[0], height: size[1], data };
}

test.for([
  [2.4, 0, 1],
  [3, 0, 1],
  [3, 90, 1],
  [4, 270, 1],
  [6, 0, 2],
])('4:2:0 video, %d times smaller and turned by %d°, is drawn in %d', async ([factor, rotation, draws]) => {
  const { context, feed } = await setUp();
  const picture = feed(photo(240, 144));
  const frame = await captureFrame(picture, { format: 'I420' });
  const video = feed(frame.data, { ...frame, rotation });
  const size = [video.width / factor, video.height / factor].map(Math.round);
  const expected = boxReduced(await capture(video), size);
  expect(psnr(await reduce(video, size), expected)).toBeGreaterThan(42);

  // A frame of the same size is one draw, and what reading it back adds.
  const drawsFor = async (wanted) => (await growth(context, () => reduce(video, wanted))).draws;
  expect(await drawsFor(size)).toBe((await drawsFor([video.width, video.height])) + draws - 1);
});

test('no line of luma is skipped', async () => {
  const { feed } = await setUp();
  for (let line = 0; line < 4; line++) {
    const planes = new Uint8Array(32 * 48).fill(128);
    planes.set(
      Array.from({ length: 32 * 32 }, (_, at) => 120 * (at % 4 === line) + 120 * ((at >> 5) % 4 === line)),
    );
    const video = feed(planes, {
      format: 'I420',
      codedWidth: 32,
      codedHeight: 32,
      colorSpace: { fullRange: true },
    });
    expect(maxDifference(await reduce(video, [8, 8]), [60, 60, 60])).toBeLessThanOrEqual(1);
  }
});
