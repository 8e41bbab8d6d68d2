// What needs a whole page, or a second origin.
import sharp from 'sharp';
import { expect, onTestFinished, test } from 'vitest';
import { maxDifference } from '../support/compare.js';
import { ffmpeg } from '../support/ffmpeg.js';
import { serveFile } from '../support/file-server.js';
import { giftMaker } from '../support/gifts.js';
import { photo } from '../support/images.js';
import { eventually, useSite } from './site.js';

const { encode, plain, slotted } = giftMaker(ffmpeg);
const open = useSite();

/** With reduced motion, the room sends no gifts by itself. */
async function openRoom(options) {
  const page = await open('demos/room.html', { reducedMotion: 'reduce', ...options });
  await page.waitForFunction(() => customElements.get('alpha-video'));
  return page;
}

test('the room plays a gift, and shows what is in a file as text', async () => {
  const page = await openRoom();
  await page.getByRole('button', { name: 'Banner' }).click();
  await page.getByText('banner ×1: played').waitFor();

  const choose = (bytes) =>
    page
      .getByLabel('Open a transparent MP4')
      .setInputFiles({ name: 'gift.mp4', mimeType: 'video/mp4', buffer: Buffer.from(bytes) });
  await choose(await slotted({ srcTag: '<b>who</b>' }));
  await page.getByText('<b>who</b>').waitFor();
  expect(await page.textContent('.found dl')).toMatch(/vap, from its metadata.*48×32 in a 96×72 frame/);
  await choose(await encode([photo(64, 64)]));
  await page.getByRole('alert').getByText('alphaSide').waitFor();
  await page.getByLabel('Alpha is').selectOption('top');
  await page.getByText('plain, from its options').waitFor();
  await page.getByLabel('Alpha is').selectOption('movie');
  await page.getByText('64×64 in a 64×64 frame').waitFor();
});

test('two banners play in two places, and each is seen', async () => {
  const page = await openRoom();
  const canvas = page.locator('.screen canvas');
  // The page notes it, since a busy machine may not be asked in time.
  await canvas.evaluate((element) => {
    const pen = new OffscreenCanvas(1, 100).getContext('2d', { willReadFrequently: true });
    const look = () => {
      pen.clearRect(0, 0, 1, 100);
      pen.drawImage(element, element.width / 2, 0, 1, element.height, 0, 0, 1, 100);
      window.seen = [75, 89].map(
        (y, place) => window.seen?.[place] || pen.getImageData(0, y, 1, 1).data[3] > 100,
      );
      if (window.seen.includes(false)) requestAnimationFrame(look);
    };
    look();
  });
  const send = () =>
    page.getByRole('button', { name: 'Banner' }).evaluate((button) => {
      const input = document.querySelector('.panel input');
      for (const name of ['Ada', 'Grace']) {
        Object.assign(input, { value: name }).dispatchEvent(new Event('input'));
        button.click();
      }
    });
  // Their combos go on until both have been drawn.
  await eventually(() => send().then(() => page.evaluate(() => window.seen))).toEqual([true, true]);
});

test('case 43: another origin plays with CORS, with or without ranges, and without CORS gives one error', async () => {
  const file = await plain([0, 0, 255, 255]);
  const cdns = await Promise.all(
    [{ ranges: false }, {}, { cors: false }].map((options) => serveFile(file, options)),
  );
  onTestFinished(() => cdns.forEach((cdn) => cdn.close()));
  const [whole, ranged, closed] = cdns.map(({ url }) => url);
  const page = await openRoom({ tolerated: /:\d+\/clip|ERR_FAILED/ });

  const play = (url) =>
    page.evaluate(async (src) => {
      document.querySelector('#test')?.remove();
      const element = Object.assign(document.createElement('alpha-video'), { id: 'test', src });
      element.style.cssText = 'position: fixed; z-index: 99';
      let errors = 0;
      element.addEventListener('error', () => errors++);
      document.body.prepend(element);
      const failure = await element.play().catch(({ code, message }) => ({ code, message }));
      await new Promise((resolve) => setTimeout(resolve, 100));
      return { errors, ...failure };
    }, url);

  for (const url of [whole, ranged]) {
    expect(await play(url)).toEqual({ errors: 0 });
    const shot = sharp(await page.locator('#test').screenshot()).extract({
      left: 4,
      top: 4,
      width: 8,
      height: 8,
    });
    expect(
      maxDifference({ data: await shot.ensureAlpha().raw().toBuffer() }, [0, 0, 255]),
    ).toBeLessThanOrEqual(2);
  }
  expect(await play(closed)).toEqual({
    errors: 1,
    code: 'BLOCKED_ORIGIN',
    message: expect.stringMatching(/\/clip.*Access-Control-Allow-Origin/),
  });
});
