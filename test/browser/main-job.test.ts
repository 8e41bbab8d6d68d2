import { capture, createContext, Display, FrameSource, Picture } from 'framepipe';
import { alphaMask, gaussianBlur, normalBlend } from 'framepipe/filters';
import { describe, expect, onTestFinished, test } from 'vitest';
import { maxDifference, psnr } from '../support/compare.js';
import { growth } from '../support/graph.js';
import { flat, packAlpha, paint, photo, pixelAt, premultiplied, smooth } from '../support/images.js';
import { canvasWith, createCanvas, mount, pixelsOf, screenshot, setUp } from '../support/page.js';
import { gaussian, smoothstep, stretch } from '../support/reference.js';
import { event, nextTask } from '../support/waiting.js';
import { i420Init, toI420 } from '../support/yuv.js';

const colors = smooth(750, 750);
const art = premultiplied(
  paint(750, 750, (x, y) => [
    ...pixelAt(colors, x, y).slice(0, 3),
    255 * smoothstep(300, 200, Math.hypot(x - 375, y - 375)),
  ]),
);
const bytes = Uint8Array.from(toI420(packAlpha(art, 'left')).flatMap((plane) => [...plane]));

/** A gift's raw frames over a picture, on a display and through a blur. */
async function example(room, options) {
  const canvas = createCanvas(room.width, room.height);
  const url = canvasWith(room).toDataURL();

  const context = createContext({ canvas, ...options });
  const live = await Picture.load(url, { context });
  const gift = new FrameSource({ context });
  const mask = gift.pipe(alphaMask({ alphaSide: 'left' }));
  const over = normalBlend();
  live.pipe(over, 0);
  mask.pipe(over, 1);
  const display = over.pipe(new Display(canvas));
  const soft = over.pipe(gaussianBlur({ blurRadiusInPixels: 8 }));
  const push = () =>
    gift.push(bytes, {
      format: 'I420',
      codedWidth: 1500,
      codedHeight: 750,
      colorSpace: { matrix: 'smpte170m' },
    });

  onTestFinished(() => context.dispose());
  return { canvas, context, display, soft, push };
}

describe.for([
  [750, 750],
  [1000, 563],
])('a gift over a %i×%i picture', ([width, height]) => {
  const room = photo(width, height);

  test('is one draw, with the pixels of the unfused graph and of the formula', async () => {
    const shown = [];
    for (const fuse of [true, false]) {
      const { canvas, context, soft, push } = await example(room, { fuse });
      const frame = () => (push(), context.render());
      frame();
      expect(await growth(context, frame)).toMatchObject({
        draws: fuse ? 1 : 3,
        texturesCreated: 0,
        framebuffers: 0,
        programsLinked: 0,
        plans: 0,
      });
      if (fuse) expect(context.stats.framebuffers).toBe(0);
      shown.push(pixelsOf(canvas));
      expect(psnr(await capture(soft), gaussian(shown.at(-1), 8))).toBeGreaterThan(45);
      expect(await growth(context, () => nextTask(120))).toMatchObject({ draws: 0 });
    }
    expect(maxDifference(...shown)).toBeLessThanOrEqual(2);
    const top = stretch(art, width, height);
    const expected = paint(width, height, (x, y) =>
      pixelAt(top, x, y).map(
        (level, channel, pixel) => level + pixelAt(room, x, y)[channel] * (1 - pixel[3] / 255),
      ),
    );
    expect(psnr(shown[0], expected)).toBeGreaterThan(45);
  });

  test('stays one draw on a canvas of another size, and needs no render()', async () => {
    const { canvas, context, display, push } = await example(room);
    Object.assign(canvas, { width: 801, height: 599 });
    push();
    await event(display, 'frame');
    expect(context.explain(display).passes).toMatchObject([
      { stages: ['I420', 'alphaMask', 'normalBlend', 'display'], target: 'canvas', draws: 1 },
    ]);
  });
});

describe.for(['its own', 'a second'])('case 6: on the page, through %s canvas', (which) => {
  test.for([
    [true, 128, [255, 255, 255], [255, 127, 127]],
    [false, 128, [255, 255, 255], [191, 127, 127]],
    [false, 0, [0, 0, 0], [0, 0, 0]],
    [false, 0, [255, 255, 255], [255, 255, 255]],
    [false, 0, [255, 0, 0], [255, 0, 0]],
  ])('premultiplied: %s, mask %i, over %j', async ([isPremultiplied, mask, page, expected]) => {
    const canvas = mount(createCanvas(32, 32));
    canvas.style.background = `rgb(${page})`;
    const { feed } = setUp(which === 'its own' ? { canvas } : {});
    const frame = packAlpha(flat(32, 32, [128, 0, 0, mask]), 'left');
    await event(
      feed(toI420(frame), i420Init(frame))
        .pipe(alphaMask({ premultiplied: isPremultiplied }))
        .pipe(new Display(canvas)),
      'frame',
    );
    expect(maxDifference(await screenshot(canvas), expected)).toBeLessThanOrEqual(1);
  });
});
