import { capture } from 'framepipe';
import { beauty, faceSticker, trackFaces } from 'framepipe/vision';
import { describe, expect, test } from 'vitest';
import { maxDifference } from '../../support/compare.js';
import {
  FACE_WIDTH,
  HEIGHT,
  inFrame,
  LANDMARKS,
  modelOf,
  PARTS,
  PORTRAIT,
  WIDTH,
} from '../../support/faces.js';
import { expectError } from '../../support/graph.js';
import { setUp } from '../../support/headless.js';
import {
  flat,
  mirror,
  noise,
  paint,
  pixelAt,
  slice,
  statisticsOf,
  turnClockwise,
} from '../../support/images.js';

const ALL = { smoothing: 1, brightening: 1, lipstick: 1, blush: 1, slimming: 1, eyeEnlargement: 1 };

/** What a face filter makes of an image that has these faces, in pixels. */
async function through(filter, image = PORTRAIT, faces = [LANDMARKS], sticker, options) {
  const { picture } = await setUp();
  const source = await picture(image, options);
  const answer = faces.map((face) => inFrame(face, [image.width, image.height]));
  source.pipe(filter);
  trackFaces(
    source,
    modelOf(() => answer),
  ).pipe(filter);
  if (sticker) (await picture(sticker)).pipe(filter);
  return capture(filter);
}

const only = (params, ...rest) => through(beauty({ smoothing: 0, ...params }), ...rest);
const changeIn = (part, result, image = PORTRAIT) =>
  maxDifference(slice(result, PARTS[part]), slice(image, PARTS[part]));
const meanOf = (image, part, channel) => statisticsOf(slice(image, PARTS[part]), channel).mean;

function pointsWhere({ width, height }, holds) {
  const all = Array.from({ length: width * height }, (_, at) => [at % width, Math.floor(at / width)]);
  return all.filter(([x, y]) => holds(x, y));
}

function roughness(image) {
  const cheek = slice(image, PARTS.cheek);
  const level = (x, y) => pixelAt(cheek, x, y)[1];
  const inner = pointsWhere(cheek, (x) => x >= 3 && x < cheek.width - 3);
  return Math.hypot(...inner.map(([x, y]) => 2 * level(x, y) - level(x - 3, y) - level(x + 3, y)));
}

const dimmed = (share) =>
  paint(WIDTH, HEIGHT, (x, y) => [...pixelAt(PORTRAIT, x, y)].slice(0, 3).map((level) => level * share));

describe('beauty', () => {
  test('by default it smooths, and neither lightens nor reshapes', async () => {
    const result = await through(beauty());
    expect(roughness(result)).toBeLessThan(0.7 * roughness(PORTRAIT));
    expect(Math.abs(meanOf(result, 'cheek', 1) - meanOf(PORTRAIT, 'cheek', 1))).toBeLessThan(1);
    for (const part of ['eye', 'hair']) expect(changeIn(part, result), part).toBe(0);
  });

  test.for([1, 0.4])(
    'skin at %s of its level is smoothed and lit alike, and the rest is spared',
    async (share) => {
      const image = dimmed(share);
      const smoothed = await only({ smoothing: 1 }, image);
      const lit = await only({ brightening: 1 }, image);
      expect(roughness(smoothed)).toBeLessThan(0.5 * roughness(image));
      for (const part of ['cheek', 'forehead']) {
        const gains = [0, 1, 2].map((channel) => meanOf(lit, part, channel) / meanOf(image, part, channel));
        expect(Math.min(...gains), part).toBeGreaterThan(1.06);
        expect(Math.max(...gains) - Math.min(...gains), part).toBeLessThan(0.015);
      }
      for (const part of ['eye', 'brow', 'lip', 'fringe', 'hair'])
        for (const result of [smoothed, lit])
          expect(changeIn(part, result, image), part).toBeLessThanOrEqual(1);
    },
  );

  test('lip colour and blush each go to their own place', async () => {
    const lips = await only({ lipstick: 1, lipColor: [0, 0, 1] });
    expect(meanOf(lips, 'lip', 2)).toBeGreaterThan(2 * meanOf(lips, 'lip', 0));
    const cheeks = await only({ blush: 1 });
    const redness = (image) => meanOf(image, 'cheek', 0) - meanOf(image, 'cheek', 1);
    expect(redness(cheeks)).toBeGreaterThan(redness(PORTRAIT) + 8);
    expect([changeIn('cheek', lips), changeIn('lip', cheeks), changeIn('forehead', cheeks)]).toEqual([
      0, 0, 0,
    ]);
  });

  test('slimming narrows the jaw, and larger eyes are larger', async () => {
    const jawOf = (image) =>
      pointsWhere(image, (x, y) => y === 325 && x > 60 && x < 340 && pixelAt(image, x, y)[0] > 80).length;
    const narrowed = (jawOf(PORTRAIT) - jawOf(await only({ slimming: 1 }))) / FACE_WIDTH;
    expect(narrowed).toBeGreaterThan(0.05);
    expect(narrowed).toBeLessThan(0.1);

    const whitesOf = (image) =>
      pointsWhere(
        image,
        (x, y) => Math.abs(y - 215) < 25 && Math.abs(x - 200) < 95 && pixelAt(image, x, y)[2] > 190,
      ).length;
    expect(whitesOf(await only({ eyeEnlargement: 1 })) / whitesOf(PORTRAIT)).toBeGreaterThan(1.25);
  });

  test('with everything on, no pixel of the room moves or changes', async () => {
    // The drawn face lies within an oval about (200, 238), of 116 by 160.
    const isRoom = (x, y) => Math.hypot((x - 200) / 116, (y - 238) / 160) > 1.16;
    const room = noise(WIDTH, HEIGHT);
    const image = paint(WIDTH, HEIGHT, (x, y) => pixelAt(isRoom(x, y) ? room : PORTRAIT, x, y));
    const result = await only(ALL, image);
    const changed = pointsWhere(
      image,
      (x, y) => String(pixelAt(image, x, y)) !== String(pixelAt(result, x, y)),
    );
    expect(changed.length).toBeGreaterThan(30_000);
    expect(changed.filter(([x, y]) => isRoom(x, y))).toEqual([]);
  });

  test('a face on its side, a mirrored one and each of two get the same', async () => {
    const upright = await only(ALL);
    const turned = await only(ALL, turnClockwise(PORTRAIT), [LANDMARKS.map(([x, y]) => [HEIGHT - y, x])]);
    expect(maxDifference(turned, turnClockwise(upright))).toBeLessThanOrEqual(4);

    const pair = paint(2 * WIDTH, HEIGHT, (x, y) => pixelAt(PORTRAIT, x < WIDTH ? x : 2 * WIDTH - 1 - x, y));
    const both = await only(ALL, pair, [LANDMARKS, LANDMARKS.map(([x, y]) => [2 * WIDTH - x, y])]);
    expect(maxDifference(slice(both, [0, 0, WIDTH, HEIGHT]), upright)).toBeLessThanOrEqual(4);
    expect(maxDifference(slice(both, [WIDTH, 0, WIDTH, HEIGHT]), mirror(upright))).toBeLessThanOrEqual(4);
  });

  test('a photo that is previewed reduced is captured as if it were not', async () => {
    const reduced = await only(ALL, PORTRAIT, [LANDMARKS], undefined, { previewSize: 100 });
    expect(maxDifference(reduced, await only(ALL))).toBe(0);
  });

  test('keeps alpha, and with no face changes nothing', async () => {
    const veiled = paint(WIDTH, HEIGHT, (x, y) => [...pixelAt(PORTRAIT, x, y).slice(0, 3), 128]);
    const result = await only(ALL, veiled);
    expect(statisticsOf(result, 3)).toMatchObject({ mean: 128, deviation: 0 });
    expect(Math.abs(meanOf(result, 'cheek', 0) - meanOf(await only(ALL), 'cheek', 0))).toBeLessThan(2);
    expect(maxDifference(await only(ALL, PORTRAIT, []), PORTRAIT)).toBe(0);
  });

  test('a picture in place of faces is refused', async () => {
    const source = await (await setUp()).picture(flat(4, 4, [9, 9, 9]));
    const filter = source.pipe(beauty());
    source.pipe(filter, 1);
    await expectError(() => capture(filter), 'INVALID_ARGUMENT', /Input 1 of beauty.*trackFaces/);
  });
});

describe('faceSticker', () => {
  const ground = flat(WIDTH, HEIGHT, [0, 0, 0]);
  const halves = paint(200, 50, (x) => (x < 100 ? [255, 0, 0] : [0, 255, 0]));
  const between = (a, b) => [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2];

  /** The area and the middle of what a channel covers. */
  function spotOf(image, channel) {
    const points = pointsWhere(image, (x, y) => pixelAt(image, x, y)[channel]);
    const sum = (of) =>
      points.reduce((total, point) => total + (of(point) * pixelAt(image, ...point)[channel]) / 255, 0);
    const area = sum(() => 1);
    return { area, middle: [sum(([x]) => x + 0.5) / area, sum(([, y]) => y + 0.5) / area] };
  }

  test.for([
    [1, 0],
    [0.5, 30],
    [0.7, -120],
  ])('follows a face at %s of the size, tilted by %s°', async ([scale, degrees]) => {
    const [cos, sin] = [Math.cos, Math.sin].map((of) => scale * of((degrees * Math.PI) / 180));
    const moved = ([x, y]) => [
      190 + (x - 200) * cos - (y - 240) * sin,
      250 + (x - 200) * sin + (y - 240) * cos,
    ];
    const filter = faceSticker({ anchor: 'mouth', width: 0.8, offset: [0, -0.5] });
    const result = await through(filter, ground, [LANDMARKS.map(moved)], halves);
    const [x, y] = between(LANDMARKS[13], LANDMARKS[14]);
    for (const channel of [0, 1]) {
      const { area, middle } = spotOf(result, channel);
      const expected = moved([x + (channel ? 0.2 : -0.2) * FACE_WIDTH, y - 0.5 * FACE_WIDTH]);
      expect(Math.hypot(middle[0] - expected[0], middle[1] - expected[1])).toBeLessThan(0.02 * FACE_WIDTH);
      expect(area / (0.08 * (scale * FACE_WIDTH) ** 2)).toBeCloseTo(1, 1);
    }
  });

  test('goes on every face, with its own alpha, and does not shimmer when it is small', async () => {
    const stripes = paint(512, 512, (x) => [255, 255, 255, x % 4 ? 0 : 255]);
    const faces = [0, 200].map((left) =>
      LANDMARKS.map(([x, y]) => [left + x / 2, y]).map(([x, y]) => [x, y / 2]),
    );
    const result = await through(faceSticker({ anchor: 'nose', width: 0.3 }), ground, faces, stripes);
    for (const face of faces) {
      const middle = slice(result, [...face[1].map((at) => Math.round(at) - 10), 20, 20]);
      expect(maxDifference(middle, [64, 64, 64, 255])).toBeLessThanOrEqual(2);
    }
  });
});
