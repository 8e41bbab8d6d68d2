import {
  Camera,
  capture,
  captureFrame,
  Display,
  FramepipeError,
  FrameSink,
  measure,
  Movie,
  MovieWriter,
  Scene,
  StreamSink,
} from 'framepipe';
import { averageColor, gaussianBlur, generateTable, lowPass, lut, normalBlend } from 'framepipe/filters';
import { AlphaVideo, GiftPlayer } from 'framepipe/player';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { numberedClip, numberOn } from '../support/clips.js';
import { maxDifference } from '../support/compare.js';
import { disc, giftMaker } from '../support/gifts.js';
import { recordGlErrors } from '../support/gl-errors.js';
import { chain, expectError, recorder } from '../support/graph.js';
import { flat, letterF, noise, packAlpha } from '../support/images.js';
import { collect, decodeFrames, scriptedTrack, untilSent } from '../support/live.js';
import { loseAt, loseGl } from '../support/loss.js';
import { numbered, numberOf, upTo } from '../support/numbered.js';
import { canvasWith, createCanvas, encodeMovie, ffmpeg, pixelsOf, setUp } from '../support/page.js';
import { manualClock, spyOn } from '../support/stubs.js';
import { event, nextTask, until } from '../support/waiting.js';
import { i420Init, toI420 } from '../support/yuv.js';

async function lose(context) {
  const restore = loseGl(context.gl, false);
  await event(context, 'lost');
  return async () => {
    await nextTask();
    restore();
    await event(context, 'restored');
  };
}

/** The canvas as the next draw leaves it. */
function nextPicture(display) {
  return new Promise((resolve) => display.once('frame', () => resolve(pixelsOf(display.canvas))));
}

describe.for(['its own', 'a second'])('case 24, on %s canvas', (which) => {
  test('a picture, a LUT and a paused movie come back three times, with no code in the app', async () => {
    const canvas = createCanvas(48, 64);
    const { context, picture } = setUp(which === 'its own' ? { canvas } : {});
    const movie = await Movie.open(await encodeMovie([letterF(8)]), { context });
    const blend = movie.pipe(normalBlend());
    const display = chain(
      await picture(noise(48, 64, { alpha: () => 0.5 })),
      gaussianBlur(),
      lut({ table: generateTable(([red, green, blue]) => [blue, red, green], 5) }),
      blend,
      new Display(canvas),
    );
    const before = await nextPicture(display);
    for (let round = 0; round < 3; round++) {
      const restore = await lose(context);
      await restore();
      expect(maxDifference(await nextPicture(display), before)).toBe(0);
    }
  });
});

test('case 24: a pending capture settles, and a stream and its history wait for the next frame', async () => {
  manualClock();
  const { context, feed } = setUp();
  const glErrors = recordGlErrors(context);
  const grey = (level) => [toI420(flat(4, 4, [level, level, level])), i420Init({ width: 4, height: 4 })];
  const source = feed(...grey(100));
  const filter = source.pipe(lowPass());
  source.push(...grey(255));
  const pending = expectError(() => capture(filter), 'CONTEXT_LOST', /restored/);
  const restore = await lose(context);
  await pending;
  await expectError(() => capture(filter), 'CONTEXT_LOST', /restored/);
  await restore();
  await expectError(() => capture(filter), 'NO_FRAME', /FrameSource/);
  source.push(...grey(0));
  expect(maxDifference(await capture(filter), [0, 0, 0])).toBe(0);
  expect(glErrors()).toEqual([]);
});

test('case 24: a read that wakes only after the restore leaves no GL error', async () => {
  const { context, feed } = setUp();
  const glErrors = recordGlErrors(context);
  const { postMessage } = MessagePort.prototype;
  const held = [];
  spyOn(MessagePort.prototype, 'postMessage').mockImplementation(function (...args) {
    if (args[0] === null && !held.length) held.push(this);
    else postMessage.apply(this, args);
  });
  const pending = expectError(() => capture(feed(letterF())), 'CONTEXT_LOST', /restored/);
  await until(() => held.length);
  const restore = await lose(context);
  await restore();
  held[0].postMessage(null);
  await pending;
  expect(glErrors()).toEqual([]);
});

describe('case 24: a still that was pushed comes back, though its memory was reused', () => {
  const F = letterF();
  const init = i420Init(F, { timestamp: 0 });
  const samples = toI420(F).flatMap((plane) => [...plane]);
  /** Each gives what to push, and what spoils that afterwards. */
  const STILLS = {
    'padded bytes': () => {
      const bytes = Uint8Array.from(samples);
      return [[bytes, { ...init, visibleRect: { x: 2, y: 2, width: 20, height: 20 } }], () => bytes.fill(0)];
    },
    'ten bits': () => {
      const words = Uint16Array.from(samples, (level) => 4 * level);
      return [[words, { ...init, format: 'I420P10' }], () => words.fill(0)];
    },
    'a translucent canvas': () => {
      const canvas = canvasWith(noise(8, 8, { alpha: (next) => next() }));
      return [[canvas], () => canvas.getContext('2d').reset()];
    },
    'a VideoFrame': () => {
      const frame = new VideoFrame(Uint8Array.from(samples), init);
      return [[frame], () => frame.close()];
    },
  };
  test.for(Object.keys(STILLS))('%s', async (name) => {
    const { context, feed } = setUp();
    const [pushed, spoil] = STILLS[name]();
    const source = feed(...pushed);
    spoil();
    const before = await capture(source, { premultiplied: true });
    for (let round = 0; round < 3; round++) {
      await (
        await lose(context)
      )();
      expect(maxDifference(await capture(source, { premultiplied: true }), before)).toBe(0);
    }
  });

  test('so does the newest frame pushed meanwhile, and a privacy mask never slips', async () => {
    const { context, feed } = setUp();
    const scene = new Scene({ context, width: 2, height: 1 });
    const camera = feed(flat(2, 1, [255, 0, 0]));
    scene.add(camera);
    scene.add(feed(flat(1, 1, [0, 0, 0])));
    const restore = await lose(context);
    for (const green of [100, 200]) camera.push(flat(2, 1, [0, green, 0]));
    await restore();
    expect([...(await capture(scene)).data]).toEqual([0, 0, 0, 255, 0, 200, 0, 255]);
  });
});

test('case 24: a context of our own making is replaced if it is never restored', async () => {
  const { context, picture } = setUp();
  const display = (await picture(letterF())).pipe(new Display(createCanvas(24, 32)));
  await nextPicture(display);
  const lostGl = context.gl;
  await lose(context);
  expect(maxDifference(await nextPicture(display), letterF())).toBe(0);
  expect(context.gl).not.toBe(lostGl);
});

test('case 24: and if no other is to be had either, it goes on asking', async () => {
  const { context, picture, errors } = setUp();
  const source = await picture(letterF());
  await lose(context);
  const refusals = [OffscreenCanvas, HTMLCanvasElement].map(({ prototype }) =>
    spyOn(prototype, 'getContext').mockReturnValue(null),
  );
  await until(() => errors.length);
  expect(errors.splice(0)).toMatchObject([{ code: 'WEBGL_UNAVAILABLE' }]);
  refusals.forEach((spy) => spy.mockRestore());
  let isBack = false;
  context.once('restored', () => (isBack = true));
  await until(() => isBack);
  expect(maxDifference(await capture(source), letterF())).toBe(0);
});

const DRAWING = ['texSubImage2D', 'createShader', 'getProgramParameter', 'drawArrays'];
const READING = [...DRAWING, 'readPixels', 'getSyncParameter', 'getBufferSubData'];
const COLOR = [200, 100, 50];

/** Repeats `work` until the context has been lost in it three times, and it has then gone through. */
async function throughLosses(context, method, work) {
  const trap = loseAt(method, 3);
  let restores = 0;
  context.on('restored', () => restores++);
  for (let tries = 0; tries < 100; tries++) {
    const { left } = trap;
    const failure = await work().then(
      () => undefined,
      (error) => error,
    );
    if (failure && !(failure instanceof FramepipeError && failure.code === 'CONTEXT_LOST')) throw failure;
    if (!left && !failure) return;
    await until(() => restores === 3 - trap.left);
  }
  throw new Error(`${method} was not called three times.`);
}

const gifts = giftMaker(ffmpeg);
const files = {};
beforeAll(async () => {
  files.numbered = await ffmpeg([numberedClip()]);
  files.vap = await gifts.plain([255, 0, 0, 255], { frames: 6 });
  files.bare = await gifts.encode(Array(6).fill(packAlpha(disc(), 'right')));
});

describe('case 24: lost three times, in the middle of', () => {
  test.for(DRAWING)('a push, at %s: a second canvas and a call keep their last picture', async (method) => {
    const { context, feed } = setUp();
    const source = feed();
    const soft = source.pipe(gaussianBlur());
    const { canvas } = soft.pipe(new Display(createCanvas(16, 16)));
    const before = flat(16, 16, COLOR);
    // The display has claimed the canvas in the way that suits this browser.
    const bitmap = await createImageBitmap(new ImageData(before.data, 16));
    canvas.getContext('2d')?.drawImage(bitmap, 0, 0);
    canvas.getContext('bitmaprenderer')?.transferFromImageBitmap(bitmap);
    const sink = soft.pipe(new StreamSink());
    const sent = collect(sink.track);
    await throughLosses(context, method, async () => {
      source.push(before);
      context.render();
      expect(maxDifference(pixelsOf(canvas), COLOR)).toBeLessThanOrEqual(1);
    });
    source.push(flat(16, 16, [255, 255, 255]));
    await untilSent(sink, () => sent.at(-1)?.data[2] > 250);
    expect(sent.filter(({ data }) => data[0] < 190)).toEqual([]);
    expect(maxDifference(pixelsOf(canvas), [255, 255, 255])).toBe(0);
  });

  test.for(READING)('a VideoFrame on its way to a FrameSink, at %s', async (method) => {
    const { context, feed } = setUp();
    const source = feed();
    const seen = [];
    const sink = source.pipe(new FrameSink()).on('frame', ({ data }) => seen.push([...data.subarray(0, 4)]));
    await throughLosses(context, method, async () => {
      const grey = flat(4, 4, [255, 255, 255]);
      const frame = new VideoFrame(new Uint8Array(toI420(grey).flatMap((plane) => [...plane])), {
        ...i420Init(grey),
        timestamp: 0,
      });
      source.push(frame);
      frame.close();
      expect(maxDifference(await capture(source), grey)).toBe(0);
      await sink.flush();
    });
    expect(new Set(seen.flat())).toEqual(new Set([255]));
  });

  test.for(DRAWING)('a scene, at %s: no layer is taken for a failed one', async (method) => {
    const { context, picture } = setUp();
    const scene = new Scene({ context, width: 8, height: 8 });
    scene.add(await picture(flat(8, 8, [0, 0, 0])));
    scene.add((await picture(flat(8, 8, COLOR))).pipe(gaussianBlur()));
    const { canvas } = scene.pipe(new Display(createCanvas(8, 8)));
    const trap = loseAt(method, 3);
    await until(() => !trap.left && pixelsOf(canvas).data[3]);
    expect(maxDifference(pixelsOf(canvas), COLOR)).toBeLessThanOrEqual(1);
  });

  const READS = {
    'a capture in tiles': async (node) => (await capture(node)).data.subarray(-4, -1),
    'a raw frame': async (node) => (await captureFrame(node)).data.subarray(0, 3),
    'a measurement': async (node) => {
      const color = await measure(node.pipe(averageColor()));
      return color.slice(0, 3).map((level) => Math.round(level * 255));
    },
  };
  describe.for(Object.keys(READS))('%s', (name) => {
    test.for(READING)('at %s: the result is right, or CONTEXT_LOST', async (method) => {
      const { context, picture } = setUp({ maxTextureSize: 256 });
      const source = await picture(flat(name.includes('tiles') ? 300 : 30, 20, COLOR));
      await throughLosses(context, method, async () => {
        await context.prepare(source);
        expect([...(await READS[name](source))]).toEqual(COLOR);
      });
    });
  });

  test.for(DRAWING)(
    'an open and a seek, at %s: the frame that was sought comes by itself',
    async (method) => {
      const canvas = createCanvas(32, 32);
      const { context } = setUp({ canvas });
      const trap = loseAt(method, 3);
      const movie = await Movie.open(files.numbered, { context });
      expect([movie.width, movie.height]).toEqual([32, 32]);
      const shown = [];
      movie.pipe(new Display(canvas)).on('frame', () => shown.push(pixelsOf(canvas).data[0]));
      await movie.seek(17 / 30);
      await until(() => !trap.left && Math.round((shown.at(-1) * 219) / 255 / 7) === 17);
      expect(await numberOn(movie)).toBe(17);
    },
  );

  test.for(READING)(
    'a movie written frame by frame, at %s: adding the frame again loses none',
    async (method) => {
      const { context, feed } = setUp();
      const source = feed();
      const writer = source.pipe(new MovieWriter());
      let added = 0;
      const addNext = async () => {
        source.push(numbered(added + 1));
        await writer.addFrame();
        added++;
      };
      await throughLosses(context, method, addNext);
      await addNext();
      const frames = await decodeFrames(await writer.finish(), [64, 64]);
      expect(frames.map((frame) => numberOf(frame) - 1)).toEqual(upTo(added));
    },
  );

  test.for(READING)("a camera's recording, at %s: it goes on, and no frame is black", async (method) => {
    const { context } = setUp();
    const { track, send } = scriptedTrack();
    const camera = Camera.from(track, { context });
    const writer = camera.pipe(new MovieWriter());
    await writer.start();
    let sent = 0;
    await throughLosses(context, method, async () => {
      await Promise.all([event(camera, 'frame'), send(numbered(++sent), sent * 1e5)]);
      await capture(camera);
    });
    const numbers = (await decodeFrames(await writer.finish(), [64, 64])).map((frame) => numberOf(frame));
    expect([numbers.includes(0), numbers.at(-1)]).toEqual([false, sent]);
    expect(numbers).toEqual(numbers.toSorted());
  });

  describe.for([
    ['vap', DRAWING],
    ['bare', READING],
  ])('a %s gift', ([kind, methods]) => {
    test.for(methods)('at %s: it is played to the end', async (method) => {
      const { context } = setUp();
      const canvas = createCanvas(16, 16);
      const player = new GiftPlayer(canvas, { context, end: 'hold', loadTimeout: 60, stallTimeout: 60 });
      onTestFinished(() => player.dispose());
      const trap = loseAt(method, 3);
      expect(await player.play(files[kind])).toMatchObject({ outcome: 'played' });
      await until(() => !trap.left && pixelsOf(canvas).data[4 * (6 * 16 + 7) + 3] > 200);
    });
  });
});

describe('case 24: while the context is lost', () => {
  test('a gift that opens knows its size', async () => {
    const { context } = setUp();
    const restore = await lose(context);
    const video = await AlphaVideo.open(files.vap, { context });
    await restore();
    expect(maxDifference(await capture(video), flat(16, 16, [255, 0, 0]))).toBeLessThanOrEqual(2);
  });

  test('gifts wait for it, and none is spent unseen', async () => {
    const { context } = setUp();
    const player = new GiftPlayer(createCanvas(16, 16), { context, stallTimeout: 60, loadTimeout: 60 });
    onTestFinished(() => player.dispose());
    const results = [player.play(files.vap, { loops: 3 }), player.play(files.bare)];
    const { video } = await event(player, 'start');
    const restore = await lose(context);
    expect(video.paused).toBe(true);
    await restore();
    expect(await Promise.all(results)).toMatchObject([{ outcome: 'played' }, { outcome: 'played' }]);
  });

  test("for good, on a caller's canvas, each gift still settles", async () => {
    const canvas = createCanvas(16, 16);
    const { context } = setUp({ canvas });
    const player = new GiftPlayer(canvas, { context, stallTimeout: 0.2, loadTimeout: 2 });
    onTestFinished(() => player.dispose());
    player.once('start', () => loseGl(context.gl, false));
    const results = await Promise.all([player.play(files.vap, { loops: Infinity }), player.play(files.vap)]);
    expect(results.map(({ outcome, error }) => [outcome, error.code])).toEqual([
      ['failed', 'CONTEXT_LOST'],
      ['failed', 'CONTEXT_LOST'],
    ]);
  });
});

test.for([
  ['gets a frame', ({ cover }) => cover.push(flat(4, 4, [0, 0, 255])), [0, 0, 255]],
  ['is hidden', ({ layer }) => layer.set({ visible: false }), [255, 0, 0]],
  ['is removed', ({ layer }) => layer.remove(), [255, 0, 0]],
  ['is disposed', ({ cover }) => cover.dispose(), [255, 0, 0]],
])('targets wait for a layer that lost its picture, until it %s', async ([, mend, color]) => {
  const { context, picture, feed } = setUp();
  manualClock();
  const scene = new Scene({ context, width: 4, height: 4 });
  scene.add(await picture(flat(4, 4, [255, 0, 0])));
  // The second of a quick run, of which no copy is kept.
  const cover = feed(flat(4, 4, [0, 0, 0]));
  cover.push(flat(4, 4, [0, 0, 0]));
  const layer = scene.add(cover.pipe(gaussianBlur()));
  const target = scene.pipe(recorder({ pixels: true }));
  context.render();
  await target.frames.pop();

  const restore = await lose(context);
  await restore();
  context.render();
  await expectError(() => capture(scene), 'NO_FRAME', /lost its frame/);
  expect(target.frames).toEqual([]);
  mend({ cover, layer });
  context.render();
  expect(maxDifference(await target.frames[0], color)).toBe(0);
});
