import { capture } from 'framepipe';
import { beauty, faceModel, faceSticker, trackFaces } from 'framepipe/vision';
import { expect, test } from 'vitest';
import { inFrame, LANDMARKS, modelOf } from '../../support/faces.js';
import { expectError, growth, recorder } from '../../support/graph.js';
import { setUp } from '../../support/headless.js';
import { flat, pixelAt, random } from '../../support/images.js';
import { event, until } from '../../support/waiting.js';

const FRAME = flat(40, 48, [0, 0, 0]);
const FACE = inFrame(LANDMARKS);
const moved = (by, face = FACE) => face.map(([x, y]) => [x + by, y]);

/** A white sticker on the faces of a black video at 20 frames a second. */
async function filmed(model) {
  const { context, errors, feed, picture } = await setUp();
  const video = feed();
  const tracker = trackFaces(video, model, { frameRate: 1000 });
  const sticker = video.pipe(faceSticker({ anchor: 'face' }));
  tracker.pipe(sticker);
  (await picture(flat(2, 2, [255, 255, 255]))).pipe(sticker);
  const target = sticker.pipe(recorder());
  const push = (frame) => video.push(FRAME, { timestamp: frame * 50_000 });

  /** Each frame's faces and the sticker's level, once the model has seen that frame. */
  async function play(from, to) {
    const seen = [];
    for (let frame = from; frame < to; frame++) {
      push(frame);
      const [level] = pixelAt(await capture(sticker), 20, 25);
      seen.push({ level, faces: tracker.faces });
    }
    return seen;
  }
  return { context, errors, tracker, sticker, target, push, play };
}

test('an effect fades in when a face comes, and out when it is lost', async () => {
  const { play } = await filmed(modelOf((time) => (time > 0.07 && time < 0.47 ? [FACE] : [])));
  const fifths = (await play(0, 17)).map(({ level }) => Math.round(level / 51));
  expect(fifths).toEqual([0, 0, 0, 1, 2, 3, 4, 5, 5, 5, 5, 4, 3, 2, 1, 0, 0]);
});

test('one missed answer dims an effect a little, and the face stays the same face', async () => {
  const { play } = await filmed(modelOf((time) => (time === 0.1 ? [] : [FACE])));
  const seen = await play(0, 6);
  expect(seen.map(({ level }) => level)).toEqual([255, 255, 255, 204, 255, 255]);
  expect(new Set(seen.map(({ faces }) => faces[0].id)).size).toBe(1);
});

test('a seek shows the faces of the new frame at once', async () => {
  const { play } = await filmed(modelOf((time) => (time > 5 ? [FACE] : [])));
  const seen = [await play(0, 2), await play(200, 201), await play(3, 4)].flat();
  expect(seen.map(({ level }) => level)).toEqual([0, 0, 255, 0]);
});

test('jitter is damped, and real movement is not held back', async () => {
  const next = random(3);
  const jittered = (face) => face.map(([x, y]) => [x + 0.006 * (next() - 0.5), y]);
  const shiftAt = (time) => Math.max(time - 1, 0) * 0.4;
  const { play } = await filmed(modelOf((time) => [jittered(moved(shiftAt(time)))]));
  const errors = (await play(0, 30)).map(({ faces: [{ landmarks }] }, frame) => {
    const gaps = landmarks.map(([x], index) => x - FACE[index][0] - shiftAt(frame / 20));
    return Math.hypot(...gaps) / Math.sqrt(gaps.length);
  });
  expect(errors[19]).toBeLessThan(0.4 * errors[0]);
  // A frame's movement is 0.02.
  expect(Math.max(...errors.slice(20))).toBeLessThan(0.004);
});

test('faces keep their ids in whatever order the model gives them', async () => {
  const small = FACE.map(([x, y]) => [x / 3, y / 3]);
  const { play } = await filmed(
    modelOf((time) =>
      [moved(time, small), moved(0.6, small)].sort(() => (Math.round(time * 20) % 2 ? -1 : 1)),
    ),
  );
  for (const { faces } of await play(0, 4))
    expect(faces.map(({ id, landmarks }) => [id, landmarks[1][0] > 0.6]).sort()).toEqual([
      [0, false],
      [1, true],
    ]);
});

test('frames go on while the model hangs: the face is carried on, and then fades', async () => {
  const model = modelOf((time) => (time < 0.12 ? [moved(time)] : new Promise(() => {})));
  const { context, tracker, target, push, play } = await filmed(model);
  await play(0, 3);
  context.render();
  target.times.length = 0;
  const seen = Array.from(
    { length: 27 },
    (_, index) => (push(3 + index), context.render(), tracker.faces[0]),
  );
  expect(target.times).toHaveLength(27);
  expect(seen[0].landmarks[1][0]).toBeCloseTo(FACE[1][0] + 0.15, 2);
  expect([seen[15].presence, seen.at(-1)]).toEqual([1, undefined]);
  expect(seen.filter((face) => face?.presence < 0.9).length).toBeGreaterThanOrEqual(3);
});

test('a moving face needs no new plan', async () => {
  const { context, tracker, push, play } = await filmed(modelOf((time) => [moved(time)]));
  await play(0, 2);
  const grown = await growth(context, async () => {
    for (let frame = 2; frame < 6; frame++) await (push(frame), event(tracker, 'result'));
  });
  expect(grown).toMatchObject({ plans: 0, programsLinked: 0 });
});

test('a photo on show gets its effect with no further frame, and a bypassed filter rests the model', async () => {
  const { context, picture } = await setUp();
  const photo = await picture(FRAME);
  const tracker = trackFaces(
    photo,
    modelOf(() => [FACE]),
  );
  const filter = photo.pipe(beauty({ bypass: true }));
  tracker.pipe(filter).pipe(recorder());
  context.render();
  await capture(filter);
  expect(tracker.stats.runs).toBe(0);
  filter.set({ bypass: false });
  await until(() => tracker.faces.length);
  expect(tracker.faces).toMatchObject([{ presence: 1, landmarks: FACE }]);
});

test.for([
  ['a mask', { data: new Uint8Array(4), width: 2, height: 2 }, /gave/],
  ['too few points', [FACE.slice(0, 68)], /a face of 68 points/],
  ['pixels', [LANDMARKS], /the point/],
  ['NaN', [moved(NaN)], /the point/],
])('a model that gives %s is refused', async ([, answer, message]) => {
  const { play } = await filmed(modelOf(() => answer));
  await expectError(() => play(0, 1), 'INVALID_MODEL', message);
});

test('unknown and wrong options are refused', async () => {
  const files = { runtime: 'http://127.0.0.1/runtime', model: new Uint8Array(1) };
  const video = (await setUp()).feed();
  await expectError(() => faceModel({ ...files, bogus: 1 }), 'INVALID_ARGUMENT', /bogus/);
  await expectError(() => faceModel({ ...files, maxFaces: 0 }), 'INVALID_ARGUMENT', /maxFaces/);
  await expectError(() => trackFaces(video, modelOf(Array), { bogus: 1 }), 'INVALID_ARGUMENT', /bogus/);
});
