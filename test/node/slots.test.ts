import { AlphaVideo } from 'framepipe/player';
import { describe, expect, test } from 'vitest';
import { maxDifference } from '../support/compare.js';
import { ffmpeg } from '../support/ffmpeg.js';
import { FRAME, giftMaker, packedFrame, vapJson, withVapBox, yyevaJson, yyevaTag } from '../support/gifts.js';
import { growth, recorder } from '../support/graph.js';
import { setUp } from '../support/headless.js';
import {
  BLUE,
  CLEAR,
  flat,
  GREEN,
  paint,
  pixelAt,
  premultiplied,
  RED,
  slice,
  smooth,
  WHITE,
} from '../support/images.js';
import { expectTextFits, HEIGHT, WIDTH, writerOn } from '../support/slot-text.js';
import { stored } from '../support/stored.js';
import { event } from '../support/waiting.js';

const { encode, slotted } = giftMaker(ffmpeg);
const art = flat(48, 32, [100, 100, 100, 128]);
const solidMasks = [[flat(96, 44, WHITE), 0, 36]];
const image = (srcId, w, h, rest) => ({ srcId, srcTag: `[${srcId}]`, srcType: 'img', w, h, ...rest });

async function vap(frames, table, settings) {
  return withVapBox(await encode(frames, settings), vapJson(FRAME, { frames: frames.length, ...table }));
}

/** The art with `[rect, colorAt(u, v), maskAt(u, v)]` layers over it, from back to front, premultiplied. */
function composed(...layers) {
  const base = premultiplied(art);
  return paint(48, 32, (x, y) =>
    layers.reduce(
      (under, [[left, top, width, height], colorAt, maskAt = () => 1]) => {
        const [u, v] = [(x + 0.5 - left) / width, (y + 0.5 - top) / height];
        if (u < 0 || u > 1 || v < 0 || v > 1) return under;
        const [color, mask] = [colorAt(u, v), maskAt(u, v)];
        return under.map((level, channel) => color[channel] * mask + level * (1 - (color[3] / 255) * mask));
      },
      pixelAt(base, x, y),
    ),
  );
}

async function expectImage(video, expected, levels = 3) {
  expect(maxDifference(await stored(video), expected)).toBeLessThanOrEqual(levels);
}

describe.for([true, false])('fuse: %s', (fuse) => {
  test('VAP: masked and ordered by z, frame by frame, with turned, shrunken and red masks', async () => {
    const { context } = await setUp({ fuse });
    const ramp = paint(16, 24, (x, y) => Array(3).fill(5 * x + 7 * y));
    const masks = [
      [ramp, 2, 40],
      [flat(8, 8, WHITE), 30, 40],
      [flat(24, 24, RED), 48, 40],
    ];
    const a = { srcId: 'a', frame: [4, 4, 16, 24], mFrame: [2, 40, 16, 24], mt: 0 };
    const b = { srcId: 'b', frame: [12, 8, 20, 16], mFrame: [30, 40, 8, 8] };
    const turned = { ...a, frame: [20, 10, 24, 16], mt: 90 };
    const offEdge = { ...b, frame: [40, -8, 16, 16], mFrame: [52, 44, 16, 16] };
    const file = await vap(Array(4).fill(packedFrame(art, masks)), {
      src: [
        image('a', 16, 24),
        image('b', 20, 16),
        image('unfilled', 8, 8),
        image('odd', 8, 8, { srcType: 'lottie' }),
      ],
      frame: [
        {
          i: 3,
          obj: [
            turned,
            offEdge,
            { ...b, srcId: 'unfilled' },
            { ...b, srcId: 'odd' },
            { ...b, frame: [9, 9, 0, 0] },
          ],
        },
        {
          i: 0,
          obj: [
            { ...a, z: 2 },
            { ...b, z: 1 },
          ],
        },
        {
          i: 1,
          obj: [
            { ...a, z: 1 },
            { ...b, z: 2 },
          ],
        },
      ],
    });
    const slots = { a: flat(4, 4, GREEN), '[b]': flat(4, 4, [0, 0, 255, 128]), absent: 'ignored' };
    const video = await AlphaVideo.open(file, { context, slots });
    expect(video.info.slots.map(({ name }) => name)).toEqual(['[a]', '[b]', '[unfilled]']);

    const rampAt = (u, v) => (5 * (16 * u - 0.5) + 7 * (24 * v - 0.5)) / 255;
    const [green, blue] = [
      [a.frame, () => GREEN, rampAt],
      [b.frame, () => [0, 0, 128, 128]],
    ];
    const expected = [
      composed(blue, green),
      composed(green, blue),
      composed(),
      composed([turned.frame, () => GREEN, (u, v) => rampAt(v, 1 - u)], [offEdge.frame, blue[1]]),
    ];
    for await (const { index } of video.frames()) await expectImage(video, expected[index]);
  });
});

describe('fits', () => {
  // Each pixel says where it is: red across and green down.
  const content = paint(40, 20, (x, y) => [(255 * (x + 0.5)) / 40, (255 * (y + 0.5)) / 20, 0]);
  const shows =
    ([x, y, width, height]) =>
    (u, v) => {
      const [s, t] = [x + u * width, y + v * height];
      return t < 0 || t > 1 ? CLEAR : [255 * s, 255 * t, 0, 255];
    };

  test.for([
    ['scaleFill', [0, 0, 1, 1]],
    ['aspectFill', [0.25, 0, 0.5, 1]],
    ['aspectFit', [0, -0.5, 1, 2]],
  ])('YYEVA %s, in every slot of that name', async ([scaleMode, window]) => {
    const places = [
      [2, 4, 20, 20],
      [26, 8, 20, 16],
    ];
    const json = yyevaJson(FRAME, {
      effect: [1, 2].map((effectId) => ({
        effectId,
        effectTag: 'key',
        effectType: 'img',
        effectWidth: 19.5,
        effectHeight: 19.5,
        scaleMode,
      })),
      datas: [
        {
          frameIndex: 0,
          data: places.map((renderFrame, index) => ({
            effectId: index + 1,
            renderFrame,
            outputFrame: [4.5, 44.25, 20, 20],
          })),
        },
      ],
    });
    const file = await encode([packedFrame(art, solidMasks)], { options: await yyevaTag(json) });
    const video = await AlphaVideo.open(file, { context: (await setUp()).context, slots: { key: content } });
    await expectImage(video, composed(...places.map((at) => [at, shows(window)])));
  });

  test("VAP's centerFull reveals a still picture, and covers a place too large for that", async () => {
    const places = [
      [
        [19, 11, 10, 10],
        [0.375, 0.25, 0.25, 0.5],
      ],
      [
        [8, 6, 32, 20],
        [0.1, 0, 0.8, 1],
      ],
      [
        [9, 1, 30, 30],
        [0.25, 0, 0.5, 1],
      ],
    ];
    const file = await vap(Array(3).fill(packedFrame(art, solidMasks)), {
      src: [image('a', 20, 20, { fitType: 'centerFull' })],
      frame: places.map(([frame], i) => ({ i, obj: [{ srcId: 'a', frame, mFrame: [4, 44, 32, 32] }] })),
    });
    const video = await AlphaVideo.open(file, { context: (await setUp()).context, slots: { a: content } });
    for await (const { index } of video.frames())
      await expectImage(video, composed([places[index][0], shows(places[index][1])]));
  });

  test('a large picture is averaged down, not skipped through', async () => {
    const stripes = paint(384, 256, (x) => Array(3).fill(x % 4 === 0 ? 200 : 0));
    const video = await AlphaVideo.open(await slotted(), {
      context: (await setUp()).context,
      slots: { slot: stripes },
    });
    await expectImage(video, flat(48, 32, [50, 50, 50]));
  });
});

test.for([24, 60])(
  'case 35: at %i fps the slot is on the frame shown, and a warm frame plans nothing',
  async (rate) => {
    const { context } = await setUp();
    // The mask moves with the slot, so the table of any other frame would find it black.
    const frames = Array.from({ length: 12 }, (_, index) =>
      packedFrame(flat(48, 32, CLEAR), [[flat(4, 4, WHITE), 8 * index, 40]]),
    );
    const frame = frames
      .slice(0, -1)
      .map((_, i) => ({ i, obj: [{ srcId: 'a', frame: [4 * i, 0, 4, 4], mFrame: [8 * i, 40, 4, 4] }] }));
    // The file claims the wrong rate, and has one frame more than its table.
    frames[11] = frames[10];
    const json = vapJson(FRAME, { frames: 11, fps: 30, src: [image('a', 4, 4)], frame });
    const file = withVapBox(await encode(frames, { rate, options: ['-bf', '3'] }), json);
    const video = await AlphaVideo.open(file, { context, slots: { a: flat(1, 1, RED) } });

    const target = video.pipe(recorder({ pixels: true }));
    for (const index of [7, 2, 11, 0]) await video.seek(index / rate);
    // At this rate most frames are dropped.
    video.playbackRate = 16;
    await Promise.all([event(video, 'ended'), video.play()]);
    context.render();
    expect(target.times.length).toBeGreaterThan(5);
    for (const [at, time] of target.times.entries()) {
      const left = 4 * Math.min(Math.round(time * rate), 10);
      expect(maxDifference(slice(await target.frames[at], [left, 0, 4, 4]), RED)).toBeLessThanOrEqual(4);
    }

    video.removeTarget(target).pipe(recorder());
    context.render();
    const warm = await growth(context, async () => {
      for await (const { index } of video.frames()) expect(index).toBeLessThan(12);
    });
    expect(warm).toMatchObject({ draws: 2 * 12, plans: 0, programsLinked: 0, texturesCreated: 0 });
  },
);

test('a slot takes a live node, which outlives the gift', async () => {
  const { context, feed } = await setUp();
  const both = ['a', 'b'].map((srcId, index) => ({
    srcId,
    frame: [24 * index, 0, 24, 32],
    mFrame: [4, 44, 24, 32],
  }));
  const file = await vap([packedFrame(art, solidMasks)], {
    src: [image('a', 24, 32), image('b', 24, 32)],
    frame: [{ i: 0, obj: both }],
  });
  const camera = feed();
  const video = await AlphaVideo.open(file, { context, slots: { a: camera, b: camera } });
  await expectImage(video, composed());
  for (const color of [RED, BLUE]) {
    camera.push(flat(8, 8, color));
    await expectImage(video, color);
  }
  await video.setSlots({ a: undefined });
  await expectImage(video, composed([both[1].frame, () => BLUE]));
  video.dispose();
  expect(maxDifference(await stored(camera), BLUE)).toBe(0);
});

test('case 35: a slot that fails stays empty or falls back, and the newest value wins', async () => {
  const { context } = await setUp();
  const video = await AlphaVideo.open(await slotted(), {
    context,
    slots: { slot: new Blob(['not a picture']) },
  });
  expect(video.slotErrors.get('[slot]')).toMatchObject({
    code: 'DECODE_FAILED',
    message: expect.stringContaining('[slot]'),
  });
  await expectImage(video, CLEAR, 0);

  await video.setSlots({ slot: { picture: new Blob([]), fallback: flat(1, 1, BLUE) } });
  await expectImage(video, BLUE);
  expect(video.slotErrors.size).toBe(0);
  await Promise.all([
    video.setSlots({ slot: smooth(999, 999) }),
    video.setSlots({ slot: flat(1, 1, GREEN) }),
  ]);
  await expectImage(video, GREEN);

  const codes = [];
  video.on('sloterror', ({ code }) => codes.push(code));
  const stranger = (await setUp()).feed(art);
  for (const slot of [stranger, video, { text: 'x', size: 3 }, true]) await video.setSlots({ slot });
  expect(codes).toEqual(['MIXED_CONTEXTS', 'CYCLE', 'INVALID_ARGUMENT', 'INVALID_ARGUMENT']);
  await expectImage(video, CLEAR, 0);
  video.dispose();
  context.trim();
  expect(context.stats.references).toBe(0);
});

test.for(['lottie', 'txt.', undefined])(
  'filling a slot whose type is %s says why it stays empty',
  async (srcType) => {
    const { context } = await setUp();
    const video = await AlphaVideo.open(await slotted({ srcType }), { context, slots: { other: 'Ada' } });
    expect(video.slotErrors.size).toBe(0);
    await video.setSlots({ slot: 'Ada' });
    expect([...video.slotErrors]).toMatchObject([['[slot]', { code: 'UNSUPPORTED' }]]);
    await expectImage(video, CLEAR, 0);
  },
);

test('twelve slots are drawn, and a thirteenth is reported', async () => {
  const names = [...'abcdefghijklm'];
  const obj = names.map((srcId, index) => ({ srcId, frame: [3 * index, 0, 3, 8], mFrame: [4, 44, 3, 8] }));
  const colorOf = (index) => [20 * index, 0, 0, 255];
  const { context, feed } = await setUp();
  const file = await vap([packedFrame(art, solidMasks)], {
    src: names.map((name) => image(name, 3, 8)),
    frame: [{ i: 0, obj }],
  });
  const slots = Object.fromEntries(names.map((name, index) => [name, feed(flat(2, 2, colorOf(index)))]));
  const video = await AlphaVideo.open(file, { context, slots });
  expect([...video.slotErrors]).toMatchObject([['[m]', { code: 'TOO_LARGE' }]]);
  await expectImage(
    video,
    composed(...obj.slice(0, 12).map(({ frame }, index) => [frame, () => colorOf(index)])),
  );
});

test('case 35: text fits its slot in Node too, and is never markup', async () => {
  const file = await slotted({ srcType: 'txt', color: '#FF0000' }, { width: WIDTH, height: HEIGHT });
  const write = await writerOn(file, (await setUp()).context);
  await expectTextFits(write);
  const markup = '</text><rect width="999" height="99" fill="blue"/><text>';
  for (const slot of [markup, 'a\0&amp;\ud800', { text: 'H', fontFamily: `">${markup}` }]) {
    const { height } = await write(slot);
    expect(height > 0 && height < HEIGHT).toBe(true);
  }
});
