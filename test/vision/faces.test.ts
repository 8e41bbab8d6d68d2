import { capture } from 'framepipe';
import { beauty, faceModel, trackFaces } from 'framepipe/vision';
import { afterAll, expect, test } from 'vitest';
import { maxDifference, meanDifference } from '../support/compare.js';
import { expectError } from '../support/graph.js';
import { slice } from '../support/images.js';
import { setUp } from '../support/page.js';
import { portrait, RUNTIME, SELFIE } from './portraits.js';

const FACE_MESH = '/mediapipe/face_mesh/face_mesh_solution_packed_assets.data';
const model = faceModel({ runtime: RUNTIME, model: FACE_MESH });
afterAll(() => model.dispose());

/** Model-labelled, in each portrait's pixels. */
const PUPILS = {
  astronaut: [
    [203, 101],
    [247, 104],
  ],
  hopper: [
    [224, 191],
    [306, 189],
  ],
};

const pupilsOf = ({ landmarks }, { width, height }) =>
  [
    [159, 145],
    [386, 374],
  ].map(([upper, lower]) =>
    [width, height].map((side, axis) => (side * (landmarks[upper][axis] + landmarks[lower][axis])) / 2),
  );

function retouch(source, params, by = model) {
  const tracker = trackFaces(source, by, { timeout: 100 });
  const filter = source.pipe(beauty(params));
  return { tracker, filter: tracker.pipe(filter) };
}

/** How far the found pupils are from the true ones, as a share of the gap between those. */
function errorOf(found, known) {
  const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
  return Math.max(...found.map((pupil, index) => distance(pupil, known[index]))) / distance(...known);
}

test('finds both of two real faces, and retouches their skin alone', async () => {
  const pen = new OffscreenCanvas(800, 400).getContext('2d');
  pen.drawImage(await portrait('hopper'), 300, 0);
  pen.drawImage(await portrait('astronaut'), 110, 0, 200, 200, 0, 0, 400, 400);
  const photo = await setUp().picture(pen.canvas);
  const { tracker, filter } = retouch(photo, { smoothing: 1, brightening: 1, slimming: 1 });
  const [after, before] = [await capture(filter), await capture(photo)];

  const found = tracker.faces.map((face) => pupilsOf(face, photo)).sort((a, b) => a[0][0] - b[0][0]);
  expect(found).toHaveLength(2);
  expect(
    errorOf(
      found[0],
      PUPILS.astronaut.map(([x, y]) => [2 * (x - 110), 2 * y]),
    ),
  ).toBeLessThan(0.1);
  expect(
    errorOf(
      found[1],
      PUPILS.hopper.map(([x, y]) => [x + 300, y]),
    ),
  ).toBeLessThan(0.1);
  const both = (area) => [slice(after, area), slice(before, area)];
  for (const cheek of [
    [160, 235, 20, 20],
    [610, 235, 20, 20],
  ])
    expect(meanDifference(...both(cheek))).toBeGreaterThan(3);
  const [room, hair, cap, eye] = [
    [360, 0, 80, 400],
    [150, 40, 180, 70],
    [480, 20, 170, 70],
    [180, 197, 12, 10],
  ];
  for (const area of [room, hair, cap, eye]) expect(maxDifference(...both(area)), String(area)).toBe(0);
});

test('follows a real face that moves and tilts, and lets go once it has left', async () => {
  const [hopper, pen] = [await portrait('hopper'), new OffscreenCanvas(480, 270).getContext('2d')];
  const video = setUp().feed();
  const { tracker, filter } = retouch(video);
  const errors = [];
  for (let frame = 0; frame < 14; frame++) {
    const place = new DOMMatrix()
      .translate(190 + 9 * frame, 125)
      .rotate(3 * frame - 12)
      .scale(0.55)
      .translate(-265, -220);
    pen.resetTransform();
    pen.fillRect(0, 0, 480, 270);
    pen.setTransform(place);
    if (frame < 9) pen.drawImage(hopper, 0, 0);
    video.push(pen.canvas, { timestamp: frame * 1e5 });
    await capture(filter);
    if (frame >= 9) continue;
    const known = PUPILS.hopper.map(([x, y]) => place.transformPoint({ x, y })).map(({ x, y }) => [x, y]);
    expect(tracker.faces).toMatchObject([{ id: 0, presence: 1 }]);
    errors.push(errorOf(pupilsOf(tracker.faces[0], pen.canvas), known));
  }
  expect(Math.max(...errors)).toBeLessThan(0.12);
  expect(tracker.faces).toEqual([]);
});

test('a model for something else is INVALID_MODEL', async () => {
  const wrong = faceModel({ runtime: RUNTIME, model: SELFIE });
  await expectError(() => wrong.load().finally(() => wrong.dispose()), 'INVALID_MODEL', /FaceLandmarker/);
});
