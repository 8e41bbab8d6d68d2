import { Display } from 'framepipe';
import { AlphaVideo } from 'framepipe/player';
import { expect, onTestFinished, test } from 'vitest';
import { colorFont } from '../support/color-font.js';
import { maxDifference } from '../support/compare.js';
import { collage, giftMaker, yyevaJson, yyevaTag } from '../support/gifts.js';
import { flat, slice } from '../support/images.js';
import { createCanvas, ffmpeg, mount, screenshot, setUp } from '../support/page.js';
import { expectTextFits, HEIGHT, WIDTH, writerOn } from '../support/slot-text.js';
import { spyOn } from '../support/stubs.js';

const { encode, slotted } = giftMaker(ffmpeg);
const file = await slotted({ srcType: 'txt', color: '#FF0000' }, { width: WIDTH, height: HEIGHT });

const writer = (source = file) => writerOn(source, setUp().context);

test('case 35: text is centred in its colour, and shrinks to fit', async () => {
  await expectTextFits(await writer());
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
  const fetch = spyOn(globalThis, 'fetch');
  const write = await writer();
  const elements = document.querySelectorAll('*').length;
  for (const name of ['<img src=x onerror=alert(1)>', '/avatars/me.png'])
    expect((await write(name)).height).toBeGreaterThan(0);
  expect([fetch.mock.calls, document.querySelectorAll('*').length]).toEqual([[], elements]);
});
