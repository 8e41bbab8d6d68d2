import { capture, Clock, defineFilter, FrameSink, MovieWriter } from 'framepipe';
import { gaussianBlur } from 'framepipe/filters';
import { expect, test } from 'vitest';
import { expectError } from '../support/graph.js';
import { setUp } from '../support/headless.js';
import { flat, pixelAt } from '../support/images.js';
import { upTo } from '../support/numbered.js';
import { manualClock } from '../support/stubs.js';
import { event } from '../support/waiting.js';
import { probe, saved } from '../support/written.js';

/** Puts the time, in hundredths, in red. */
const timed = defineFilter({
  name: 'timed',
  alpha: 'straight',
  uniforms: () => ({ seconds: ({ time }) => time }),
  glsl: 'return vec4(seconds / 2.55, image.g, image.a, 1.0);',
});
const seen = async (node) => [...pixelAt(await capture(node), 0, 0)];

test('a still picture moves with the clock, and what lies above it is drawn once', async () => {
  const { context, picture } = await setUp();
  const clock = new Clock({ context, frameRate: 10 });
  const blurred = (await picture(flat(16, 8, [0, 99, 0]))).pipe(gaussianBlur());
  const sink = blurred.pipe(clock).pipe(timed()).pipe(new FrameSink());
  const frames = [];
  const draws = [];
  sink.on('frame', ({ data, timestamp, codedWidth }) =>
    frames.push([timestamp, codedWidth, data[0], data[1]]),
  );
  for await (const { index } of clock.frames({ from: 0.25, to: 0.7 })) draws[index] = context.stats.draws;
  await sink.flush();
  expect(frames.slice(-5)).toEqual(upTo(5).map((index) => [(index + 2) * 1e5, 16, 10 * (index + 2), 99]));
  expect(draws[6] - draws[4]).toBe(2);
});

test('with no input it gives a clear picture, and it plays, seeks, loops and ends', async () => {
  const { context } = await setUp();
  const real = manualClock();
  const clock = new Clock({ context, frameRate: 50, duration: 2, size: [8, 4] });
  const node = clock.pipe(timed());
  const after = async (seconds, name = 'frame') => {
    await Promise.all([event(clock, name), (real.seconds += seconds)]);
    return seen(node);
  };
  expect([await capture(clock), await seen(node)]).toMatchObject([{ width: 8, height: 4 }, [0, 0, 0, 255]]);
  await clock.play();
  expect(await after(0.51)).toEqual([50, 0, 0, 255]);
  await clock.seek(1.5);
  clock.loop = true;
  expect((await after(0.71))[0]).toBe(20);
  clock.loop = false;
  await after(0.1);
  await clock.seek(1.99);
  expect([(await after(1, 'ended'))[0], clock.paused, clock.index]).toEqual([198, true, 99]);
});

test('its time replaces that of a moving input, and an input with no frame is waited for', async () => {
  const { context, feed } = await setUp();
  const clock = new Clock({ context });
  const source = feed();
  const node = source.pipe(clock).pipe(timed());
  await expectError(() => capture(node), 'NO_FRAME', /FrameSource has no frame/);
  await clock.seek(1);
  source.push(flat(4, 4, [0, 7, 0]));
  expect(await seen(node)).toEqual([100, 7, 255, 255]);
});

test('it can be transcoded, and refuses bad options', async () => {
  const { context } = await setUp();
  const clock = new Clock({ context, frameRate: 25, size: [64, 64] });
  const blob = await clock.pipe(timed()).pipe(new MovieWriter()).transcode(clock, { to: 0.4 });
  expect(probe(await saved(blob))).toMatchObject({ frames: 10, duration: 0.4, audio: undefined });
  await expectError(() => new Clock({ context, fps: 1 }), 'INVALID_ARGUMENT', /no 'fps'/);
  await expectError(() => clock.seek(Infinity), 'INVALID_ARGUMENT', /time/);
});
