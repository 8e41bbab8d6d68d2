// A blue figure before a red room, and a model that finds blue when the test lets it.
import { capture, FrameSink, Movie, MovieWriter } from 'framepipe';
import { backgroundBlur, replaceBackground } from 'framepipe/filters';
import { pairedPersonMask, personMask, personModel, runModel } from 'framepipe/vision';
import { expect, test } from 'vitest';
import { ffmpeg } from '../support/ffmpeg.js';
import { expectError, growth, identity } from '../support/graph.js';
import { setUp } from '../support/headless.js';
import { flat, GREEN, paint, pixelAt } from '../support/images.js';
import { event, nextTask, until } from '../support/waiting.js';

const [WIDTH, HEIGHT] = [192, 108];

function frameOf({ at = 96, arm = true, blink = false, absent = false } = {}) {
  return paint(WIDTH, HEIGHT, (x, y) => {
    const inBody = Math.abs(x - at) < 30 && y > 20;
    const inArm = arm && x > at && x < at + 45 && y > 40 && y < 52;
    if (absent || !(inBody || inArm)) return [200 + 40 * Math.sin(x / 3), 30 + (y % 16) * 4, 20];
    return blink && Math.hypot(x - at + 15, y - 35) < 4
      ? [20, 200, 255]
      : [20, 20 + y / 2, 200 + (x - at) / 2];
  });
}

function findBlue({ data, width, height }) {
  return {
    width,
    height,
    data: Float32Array.from({ length: width * height }, (_, at) => data[4 * at + 2] > 128),
  };
}

const count = ({ data }, matches) =>
  data.reduce((sum, _, at) => sum + (at % 4 === 0 && matches(data[at], data[at + 2])), 0);
const roomIn = (frame) => count(frame, (red) => red > 100);
const personIn = (frame) => count(frame, (_, blue) => blue > 128);
const WHOLE = personIn(frameOf());

async function call(options, { load, mask: makeMask = personMask } = {}) {
  const tools = await setUp();
  const runs = [];
  const model = {
    inputSize: 96,
    load,
    run: (input) =>
      new Promise((resolve, reject) =>
        runs.push({ input, reject, answer: (mask = findBlue(input)) => resolve(mask) }),
      ),
  };
  const camera = tools.feed();
  const mask = makeMask(camera, model, { frameRate: 1000, timeout: 600, ...options });
  const effect = (mask.image ?? camera).pipe(replaceBackground({ lightWrap: 0 }));
  (mask.mask ?? mask).pipe(effect);
  tools.feed(flat(2, 2, GREEN)).pipe(effect);
  const sent = [];
  const sink = effect.pipe(new FrameSink()).on('frame', (frame) => sent.push(frame));
  async function send(seconds, pose, source = camera) {
    source.push(frameOf(pose), { timestamp: Math.round(seconds * 1e6) });
    await sink.flush();
    return sent.at(-1);
  }
  async function answer() {
    await until(() => runs.length);
    runs.shift().answer();
    await event(mask, 'result');
  }
  return { ...tools, camera, mask, effect, sink, sent, runs, send, answer };
}

test('a model gets a small upright copy, and skips the frames that come while it is busy', async () => {
  const { feed, context } = await setUp();
  const [inputs, source] = [[], feed()];
  let finish;
  const run = (input) => (inputs.push(input), new Promise((resolve) => (finish = resolve)));
  const runner = runModel(source, { inputSize: 48, run }, { frameRate: 1000 });
  const push = (timestamp) => (source.push(frameOf(), { timestamp }), context.render());
  push(1);
  await until(() => finish);
  [2, 3, 4].forEach(push);
  finish('first');
  expect(await event(runner, 'result')).toEqual({ result: 'first', timestamp: 1 });
  await until(() => inputs.length === 2);
  expect(inputs).toMatchObject([1, 4].map((timestamp) => ({ width: 48, height: 27, timestamp })));
  expect([pixelAt(inputs[0], 24, 1)[2], pixelAt(inputs[0], 24, 25)[0]]).toEqual([20, 20]);
  finish();
});

test('everything is covered until the model has loaded and answered', async () => {
  let loaded;
  const loading = new Promise((resolve) => (loaded = resolve));
  const { send, answer } = await call({}, { load: () => loading });
  for (const time of [0, 0.1]) expect(personIn(await send(time)) + roomIn(await send(time))).toBe(0);
  loaded();
  await answer();
  const frame = await send(0.2);
  expect(personIn(frame) / WHOLE).toBeGreaterThan(0.95);
  expect(roomIn(frame)).toBe(0);
});

test('one frame leaves for each that comes, whenever masks do', async () => {
  const { send, sent, runs, mask, camera, context } = await call();
  const times = Array.from({ length: 12 }, (_, index) => index / 25);
  await send(0);
  // The next frame follows each answer at once, however slow the machine.
  let index = 1;
  const push = () => (
    camera.push(frameOf(), { timestamp: Math.round(times[index++] * 1e6) }),
    context.render()
  );
  mask.on('result', push);
  while (index < times.length) {
    await until(() => runs.length);
    push();
    if (index === times.length) break;
    runs.shift().answer();
    await event(mask, 'result');
  }
  await until(() => sent.length >= times.length);
  expect(sent.map(({ timestamp }) => timestamp)).toEqual(times.map((time) => Math.round(time * 1e6)));
});

test.for([
  ['steps aside', { at: 104 }, 0.9],
  ['drops an arm', { arm: false }, 0.88],
  ['leaps aside', { at: 150 }, 0],
  ['vanishes', { absent: true }, 0],
])('a late mask shows no room when the person %s', async ([, pose, kept]) => {
  const { send, answer } = await call();
  await send(0);
  await answer();
  const frame = await send(0.13, pose);
  expect(roomIn(frame)).toBe(0);
  expect(personIn(frame) / WHOLE).toBeGreaterThanOrEqual(kept);
});

test('a blink makes no hole in a late mask', async () => {
  const { send, answer } = await call();
  await send(0);
  await answer();
  const { data } = await send(0.13, { blink: true });
  expect(pixelAt({ width: WIDTH, height: HEIGHT, data }, 81, 35)).toEqual([20, 200, 255, 255]);
});

test('while the model hangs the mask covers ever more, and then all', async () => {
  const { send, answer } = await call();
  await send(0);
  await answer();
  const shown = [];
  for (const time of [0.1, 0.5, 0.7, 0.9, 1, 5]) shown.push(personIn(await send(time)));
  expect(shown).toEqual(shown.toSorted((a, b) => b - a));
  expect([shown[0] > 0.95 * WHOLE, ...shown.slice(-2)]).toEqual([true, 0, 0]);
});

test('a run that never ends is TIMED_OUT, and the model is tried again', async () => {
  const { send, mask, runs, sent } = await call({ timeout: 0.05 });
  const failure = event(
    mask.on('error', () => {}),
    'error',
  );
  await send(0);
  expect(await failure).toMatchObject({ code: 'TIMED_OUT' });
  await send(0.1);
  await until(() => runs.length === 2);
  expect(sent.map(personIn)).toEqual([0, 0]);
  mask.dispose();
});

test.for([
  ['throws', (run) => run.reject(new Error('Out of memory.')), 'MODEL_FAILED', 'Out of memory'],
  [
    'gives three channels',
    (run) => run.answer({ data: new Uint8Array(48), width: 4, height: 4 }),
    'INVALID_MODEL',
    '48 values for 4×4',
  ],
  ['gives no size', (run) => run.answer(new Float32Array(16)), 'INVALID_MODEL', 'Return { data'],
  ['gives nothing', (run) => run.answer(null), 'INVALID_MODEL', 'Return { data'],
])('a model that %s has a coded error, and all is covered', async ([, fail, code, words]) => {
  const { send, answer, mask, runs } = await call();
  await send(0);
  await answer();
  await send(0.03);
  await until(() => runs.length);
  fail(runs.shift());
  expect(await event(mask, 'error')).toMatchObject({ code, message: expect.stringContaining(words) });
  expect(personIn(await send(0.06))).toBe(0);
});

test("one camera's mask is never used for the next, even if it comes afterwards", async () => {
  const { send, answer, feed, mask, effect, runs } = await call();
  await send(0);
  await answer();
  await send(0.03);
  await until(() => runs.length);
  const other = feed().addTarget(mask).addTarget(effect, 0);
  expect(personIn(await send(0.06, {}, other))).toBe(0);
  runs.shift().answer();
  await until(() => runs.length);
  expect(personIn(await send(0.09, {}, other))).toBe(0);
  await answer();
  expect(personIn(await send(0.12, {}, other))).toBeGreaterThan(0);
});

test('under a bypassed effect the model rests, nothing is drawn for it, and its old mask is dropped', async () => {
  const { send, answer, effect, runs, context } = await call();
  await send(0);
  await answer();
  effect.set({ bypass: true });
  await send(0.03);
  expect(await growth(context, () => send(0.06))).toMatchObject({ draws: 1 });
  await nextTask(10);
  expect(runs).toEqual([]);
  effect.set({ bypass: false });
  expect(personIn(await send(0.09))).toBe(0);
  await answer();
  expect(personIn(await send(0.12))).toBeGreaterThan(0);
});

test('a picture that has stopped is drawn again when its mask comes', async () => {
  const { send, answer, sent } = await call();
  await send(0);
  await answer();
  await until(() => personIn(sent.at(-1)) > 0.95 * WHOLE);
});

test('a pair has its own mask, and nothing is sent without one', async () => {
  const { send, answer, sent, runs, sink } = await call({}, { mask: pairedPersonMask });
  await send(0, { at: 40 });
  await until(() => runs.length);
  await send(0.04, { at: 90 });
  await send(0.08, { at: 140 });
  expect(sent).toEqual([]);
  for (let turn = 0; turn < 2; turn++) await answer();
  await sink.flush();
  expect(sent.map((frame) => [frame.timestamp, roomIn(frame), personIn(frame) > 0.95 * WHOLE])).toEqual([
    [0, 0, true],
    [80_000, 0, true],
  ]);
});

const slowModel = { inputSize: 96, run: (input) => nextTask(5).then(() => findBlue(input)) };

test("a capture waits for its own frame's mask, and rejects if the model fails", async () => {
  const { feed } = await setUp();
  const source = feed();
  const mask = personMask(source, slowModel);
  for (const at of [40, 140, 40]) {
    source.push(frameOf({ at }));
    const image = await capture(mask);
    expect([pixelAt(image, at, 80)[0], pixelAt(image, 180 - at, 80)[0]]).toEqual([255, 0]);
  }
  const broken = { inputSize: 8, run: () => Promise.reject(new Error('No.')) };
  await expectError(() => capture(personMask(source, broken)), 'MODEL_FAILED', 'No');
});

test('each frame of a transcode has its own mask', async () => {
  const { context, feed } = await setUp();
  const box = "color=red:s=192x108:r=10:d=0.4[a];color=blue:s=48x108[b];[a][b]overlay=x='480*t':shortest=1";
  const movie = await Movie.open(ffmpeg([['-f', 'lavfi', '-i', box, '-pix_fmt', 'yuv420p', 'out.mp4']]), {
    context,
  });
  const effect = movie.pipe(replaceBackground({ lightWrap: 0 }));
  personMask(movie, slowModel).pipe(effect);
  feed(flat(2, 2, GREEN)).pipe(effect);
  const written = await Movie.open(await effect.pipe(new MovieWriter()).transcode(movie), { context });
  const seen = [];
  for await (const { index } of written.frames()) {
    const image = await capture(written);
    seen.push([
      pixelAt(image, 48 * index + 24, 54)[2] > 200,
      pixelAt(image, (48 * index + 120) % 192, 54)[0] < 50,
    ]);
  }
  expect(seen).toEqual(Array(4).fill([true, true]));
});

test('disposing gives every framebuffer back', async () => {
  const { context, feed } = await setUp();
  const source = feed(frameOf());
  const nodes = [
    personMask(source, slowModel),
    pairedPersonMask(source, slowModel),
    source.pipe(backgroundBlur()),
  ];
  nodes[1].image.pipe(new FrameSink());
  await Promise.all([capture(nodes[0].pipe(nodes[2])), event(nodes[1], 'result')]);
  for (const node of [...nodes, source]) node.dispose();
  context.render();
  await until(() => context.stats.references === 0);
});

test('misuse gets coded errors', async () => {
  const source = (await setUp()).feed();
  for (const make of [runModel, personMask, pairedPersonMask]) {
    await expectError(() => make(source, slowModel, { bogus: 1 }), 'INVALID_ARGUMENT', 'bogus');
    await expectError(() => make(source, 'model.tflite'), 'INVALID_ARGUMENT', 'not a model');
    await expectError(() => make(identity(), slowModel), 'INVALID_ARGUMENT', 'has no source');
  }
  await expectError(() => personModel({}), 'INVALID_ARGUMENT', 'needs { runtime, model }');
  const model = personModel({ runtime: '/mediapipe', model: new Uint8Array(8) });
  await expectError(() => model.load(), 'UNSUPPORTED', 'a worker or a page');
});
