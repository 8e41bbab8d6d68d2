import { capture } from 'framepipe';
import { backgroundBlur, refineMask, replaceBackground } from 'framepipe/filters';
import { expect, test } from 'vitest';
import { maxDifference, meanDifference } from '../../support/compare.js';
import { setUp } from '../../support/headless.js';
import { BLUE, CLEAR, flat, GREEN, noise, paint, pixelAt, RED, slice, WHITE } from '../../support/images.js';

const BLACK = [0, 0, 0, 255];
const grey = (level) => [level, level, level, 255];
const split = (edge, left, right, [width, height] = [128, 32]) =>
  paint(width, height, (x) => (x < edge ? left : right));

async function through(filter, ...images) {
  const { picture } = await setUp();
  for (const image of images) (await picture(image)).pipe(filter);
  return capture(filter);
}

test.for([2, 6, 16])('backgroundBlur at σ %d is the Gaussian mean of the background alone', async (sigma) => {
  const room = (x) => 128 + 100 * Math.sin(x / 9);
  const image = paint(256, 16, (x) => (x < 128 ? RED : [0, room(x), 200]));
  const mask = split(128, WHITE, BLACK, [256, 16]);
  const expected = paint(256, 16, (x) => {
    if (x < 128) return RED;
    let [sum, total] = [0, 0];
    for (let at = 128; at < 400; at++) {
      const weight = Math.exp(-0.5 * ((at - x) / sigma) ** 2);
      [sum, total] = [sum + weight * room(Math.min(at, 255)), total + weight];
    }
    return [0, sum / total, 200];
  });
  const blurred = await through(backgroundBlur({ blurRadiusInPixels: sigma }), image, mask);
  expect(meanDifference(blurred, expected)).toBeLessThan(1);
  // No halo: the person's red gets nowhere.
  expect(Math.max(...Array.from({ length: 128 }, (_, x) => pixelAt(blurred, 128 + x, 8)[0]))).toBe(0);
});

test('backgroundBlur under a mask that is half sure shows half of the picture, and keeps its alpha', async () => {
  const stripes = paint(128, 32, (x) => grey(x % 2 ? 200 : 100).with(3, 128));
  const image = await through(backgroundBlur(), stripes, flat(2, 2, grey(128)));
  const expected = paint(8, 1, (x) => grey(x % 2 ? 175 : 125).with(3, 128));
  expect(maxDifference(slice(image, [60, 16, 8, 1]), expected)).toBeLessThanOrEqual(6);
});

test('replaceBackground crops its backdrop to cover, and shows no room through a clear one', async () => {
  const backdrop = paint(32, 32, (x, y) => (y < 8 || y >= 24 ? WHITE : x < 24 ? BLUE : CLEAR));
  const image = await through(
    replaceBackground({ lightWrap: 0 }),
    split(32, RED, GREEN),
    split(32, WHITE, BLACK),
    backdrop,
  );
  for (const y of [0, 31]) expect([16, 64, 120].map((x) => pixelAt(image, x, y))).toEqual([RED, BLUE, CLEAR]);
});

test("light wrap screens the backdrop's blur over the person's edge", async () => {
  const filter = replaceBackground({ lightWrap: 1, lightWrapRadius: 8 });
  const image = await through(filter, flat(128, 32, grey(51)), split(64, WHITE, BLACK), flat(4, 4, BLUE));
  // The share of a Gaussian that lies beyond 0, 1 and 2 σ, and far beyond.
  for (const [x, share] of [
    [63, 0.475],
    [56, 0.174],
    [48, 0.026],
    [8, 0],
  ])
    expect(maxDifference(slice(image, [x, 16, 1, 1]), [51, 51, 51 + 204 * share, 255])).toBeLessThanOrEqual(
      4,
    );
  expect(pixelAt(image, 64, 16)).toEqual(BLUE);
});

const inDisc = (x, y, centre = 320) => Math.hypot(x - centre, y - 180) < 120;
const grain = noise(640, 360);
const scene = (centre) =>
  paint(640, 360, (x, y) =>
    (inDisc(x, y, centre) ? [200, 130, 90] : [40, 90, 140]).map(
      (level) => level + pixelAt(grain, x, y)[0] / 16,
    ),
  );
/** A tenth of the size, soft, and `off` pixels too large. */
const coarse = (centre, off) =>
  paint(64, 36, (x, y) =>
    grey(128 + 8 * (120 + off - Math.hypot(10 * x + 4.5 - centre, 10 * y + 4.5 - 180))),
  );

/** The area that is wrong, over the length of the edge. */
function edgeError({ data }, centre) {
  let wrong = 0;
  for (let at = 0; at < 640 * 360; at++)
    wrong += Math.abs(data[4 * at] / 255 - inDisc(at % 640, Math.floor(at / 640), centre));
  return wrong / (2 * Math.PI * 120);
}

test.for([-3, 0, 3])("refineMask brings a mask that is %d pixels out to the picture's edge", async (off) => {
  const refined = await through(refineMask(), scene(320), coarse(320, off));
  expect([refined.width, refined.height]).toEqual([640, 360]);
  expect(edgeError(refined, 320)).toBeLessThan(1);
  expect([pixelAt(refined, 320, 180), pixelAt(refined, 10, 10)]).toEqual([WHITE, BLACK]);
});

async function play(filter, frames) {
  const { feed } = await setUp();
  const sources = [feed(), feed()].map((source) => source.addTarget(filter));
  const results = [];
  for (const images of frames) {
    images.forEach((image, input) => sources[input].push(image));
    results.push(await capture(filter));
  }
  return results;
}

test('refineMask steadies a mask that flickers over a still picture', async () => {
  const picture = flat(64, 16, grey(90));
  const frames = [0, 1, 0, 1, 0, 1].map((odd) => [
    picture,
    split(30 + 2 * odd, grey(230), grey(25), [64, 16]),
  ]);
  const flicker = async (steadiness) =>
    meanDifference(...(await play(refineMask({ steadiness, radius: 0.05 }), frames)).slice(-2));
  expect(await flicker(undefined)).toBeLessThan(0.6 * (await flicker(0)));
});

test('refineMask leaves no trail, and covers at once when its mask does', async () => {
  const frames = [300, 300, 310].map((centre) => [scene(centre), coarse(centre, 0)]);
  const results = await play(refineMask({ steadiness: 0.9 }), [...frames, [scene(310), flat(2, 2, BLACK)]]);
  expect(edgeError(results[2], 310)).toBeLessThan(1);
  expect(maxDifference(results[3], BLACK)).toBe(0);
});
