import { capture, Display } from 'framepipe';
import { AlphaVideo } from 'framepipe/player';
import { expect, onTestFinished, test, vi } from 'vitest';
import { colorFont } from '../support/color-font.js';
import { maxDifference } from '../support/compare.js';
import { collage, giftMaker, yyevaJson, yyevaTag } from '../support/gifts.js';
import { flat, pixelAt, slice } from '../support/images.js';
import { createCanvas, ffmpeg, mount, screenshot, setUp } from '../support/page.js';

const { encode, slotted } = giftMaker(ffmpeg);
const [WIDTH, HEIGHT] = [160, 32];
const file = await slotted({ srcType: 'txt', color: '#FF0000' }, { width: WIDTH, height: HEIGHT });

/** The bounds of what is drawn, and the colours of its solid parts. */
function inkOf(image) {
  const ink = { left: Infinity, right: 0, top: Infinity, bottom: 0, colors: new Set() };
  for (let y = 0; y < image.height; y++) {
    for (let x = 0; x < image.width; x++) {
      const [red, green, blue, alpha] = pixelAt(image, x, y);
      if (!alpha) continue;
      [ink.left, ink.right] = [Math.min(ink.left, x), Math.max(ink.right, x + 1)];
      [ink.top, ink.bottom] = [Math.min(ink.top, y), Math.max(ink.bottom, y + 1)];
      if (alpha > 200) ink.colors.add([red, green, blue].join());
    }
  }
  return { ...ink, colors: [...ink.colors], height: ink.bottom - ink.top };
}

async function writer(source = file) {
  const video = await AlphaVideo.open(source, { context: setUp().context });
  return async (slot) => {
    await video.setSlots({ slot });
    expect([...video.slotErrors]).toEqual([]);
    return inkOf(await capture(video));
  };
}

test('case 35: text is centred in its colour, and shrinks to fit', async () => {
  const write = await writer();
  const short = await write('HHH');
  expect(short.colors).toEqual(['255,0,0']);
  expect(Math.abs(short.left + short.right - WIDTH)).toBeLessThanOrEqual(2);
  expect(Math.abs(short.top + short.bottom - HEIGHT)).toBeLessThanOrEqual(4);
  const long = await write('H'.repeat(20));
  expect(long.height).toBeLessThan(short.height * 0.7);
  expect(long.right - long.left).toBeGreaterThan(WIDTH - 6);
  expect((await write({ text: 'HHH', color: 'blue', fontSize: 10 })).height).toBeLessThan(short.height / 2);

  for (const name of ['x'.repeat(200), 'y'.repeat(1e6), 'مرحبا بالعالم', 'two\nlines', 42])
    expect((await write(name)).height).toBeGreaterThan(0);
  for (const nothing of ['', ' ', { text: '' }, null]) expect((await write(nothing)).bottom).toBe(0);
});

test("YYEVA's textAlign, fontSize and fontColor", async () => {
  const layout = { size: [2 * WIDTH, 80], color: [0, 0, WIDTH, HEIGHT], alpha: [WIDTH, 0, WIDTH, HEIGHT] };
  const frame = collage(...layout.size, [[flat(2 * WIDTH, 44, [255, 255, 255]), 0, 36]]);
  for (const textAlign of ['left', 'right']) {
    const effect = {
      effectId: 1,
      effectTag: 'slot',
      effectType: 'txt',
      effectWidth: WIDTH,
      effectHeight: HEIGHT,
    };
    const json = yyevaJson(layout, {
      effect: [{ ...effect, textAlign, fontSize: 14, fontColor: '#00ff00' }],
      datas: [
        {
          frameIndex: 0,
          data: [{ effectId: 1, renderFrame: layout.color, outputFrame: [4, 40, WIDTH, HEIGHT] }],
        },
      ],
    });
    const ink = await (await writer(await encode([frame], { options: await yyevaTag(json) })))('███');
    expect(ink.colors).toEqual(['0,255,0']);
    expect(textAlign === 'left' ? ink.left : WIDTH - ink.right).toBeLessThanOrEqual(1);
    expect(ink.height).toBeLessThan(20);
  }
});

test('case 35: text waits for its font, and an emoji keeps its colour on the page', async () => {
  const font = new FontFace(
    'Party',
    `url(${URL.createObjectURL(new Blob([colorFont('🎉', [0, 128, 255])]))})`,
  );
  document.fonts.add(font);
  onTestFinished(() => document.fonts.delete(font));
  const { context } = setUp();
  expect(font.status).toBe('unloaded');
  const video = await AlphaVideo.open(file, {
    context,
    slotTimeout: 100,
    slots: { slot: { text: '🎉', fontFamily: 'Party' } },
  });
  const canvas = mount(createCanvas(WIDTH, HEIGHT));
  canvas.style.background = 'white';
  video.pipe(new Display(canvas));
  context.render();
  const page = await screenshot(canvas);
  expect(maxDifference(slice(page, [74, 10, 12, 12]), [0, 128, 255])).toBeLessThanOrEqual(2);
  expect(maxDifference(slice(page, [0, 0, 60, HEIGHT]), [255, 255, 255])).toBe(0);
});

test('a font that fails leaves the text in another', async () => {
  const font = new FontFace('Broken', `url(${URL.createObjectURL(new Blob(['no font']))})`);
  document.fonts.add(font);
  onTestFinished(() => document.fonts.delete(font));
  expect((await (await writer())({ text: 'HHH', fontFamily: 'Broken, serif' })).height).toBeGreaterThan(10);
});

test('a name is never markup, nor an address', async () => {
  const fetch = vi.spyOn(globalThis, 'fetch');
  onTestFinished(() => fetch.mockRestore());
  const write = await writer();
  const elements = document.querySelectorAll('*').length;
  for (const name of ['<img src=x onerror=alert(1)>', '/avatars/me.png'])
    expect((await write(name)).height).toBeGreaterThan(0);
  expect([fetch.mock.calls, document.querySelectorAll('*').length]).toEqual([[], elements]);
});
