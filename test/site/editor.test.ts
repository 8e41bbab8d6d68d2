import { expect, test } from 'vitest';
import { maxDifference } from '../support/compare.js';
import { ffmpeg } from '../support/ffmpeg.js';
import { flat, slice } from '../support/images.js';
import { decodeFrames, probe } from '../support/written.js';
import { eventually, pixelsOf, pngFile, savedBy, useSite } from './site.js';

const open = useSite();
const [RED, BLUE] = [
  [255, 0, 0],
  [0, 0, 255],
];

async function start() {
  const page = await open('demos/editor.html', { viewport: { width: 480, height: 1100 } });
  const button = (name) => page.getByRole('button', { name, exact: true });
  const lasts = (seconds) => page.getByText(`/ ${seconds.toFixed(2)} s`).waitFor();
  await page.getByText('1.50 / 7.40 s').waitFor();
  return { page, button, lasts };
}

test('the editor plays its sample, splits a clip, and undoes that', async () => {
  const { page, button, lasts } = await start();
  await button('Lake').click();
  await button('Split').click();
  await button('Lake').nth(1).click();
  await page.getByText('movie · 2.50 s').waitFor();
  await page.keyboard.press('Delete');
  await page.keyboard.press('Control+z');
  await page.keyboard.press('Control+z');
  await page.getByText('movie · 2.50 s').waitFor({ state: 'detached' });
  await eventually(() => button('Lake').count()).toBe(1);
  await lasts(7.4);

  await page.getByLabel('Position').fill('7');
  await page.getByText('7.00 / 7.40 s').waitFor();
  await button('Play').click();
  await page.getByText('7.37 / 7.40 s').waitFor();
  await button('Play').waitFor();
  await page.getByRole('link', { name: 'Timeline' }).click();
  await page.locator('.vp-doc').waitFor();
  expect(await page.getByRole('alert').count()).toBe(0);
});

test('the editor takes files, trims and reorders them by drags, and exports what it shows', async () => {
  const { page, button, lasts } = await start();
  for (const name of ['Lake', 'Balloons', 'A day out', 'Music']) {
    await button(name).click();
    await button('Remove').click();
  }
  const red = '-f lavfi -i color=red:s=64x36:d=0.4:r=30 -f lavfi -i sine=d=0.4 -pix_fmt yuv420p out.mp4';
  await page
    .locator('input[type=file]')
    .setInputFiles([
      { name: 'red.mp4', mimeType: 'video/mp4', buffer: ffmpeg([red.split(' ')]) },
      { name: 'bad.mp4', mimeType: 'video/mp4', buffer: Buffer.from('no movie') },
      await pngFile('blue.png', flat(16, 9, BLUE)),
    ]);
  expect(await page.getByRole('alert').textContent()).toMatch(/^bad\.mp4: /);
  await lasts(3.4);

  async function dragLeft(locator) {
    await locator.hover();
    await page.mouse.down();
    await page.mouse.move(0, (await locator.boundingBox()).y + 9, { steps: 3 });
    await page.mouse.up();
  }
  await dragLeft(button('blue.png').locator('[data-edge=to]'));
  await lasts(0.5);
  await button('blue.png').press('Shift+ArrowRight');
  await lasts(0.6);
  await dragLeft(button('blue.png'));
  await page.getByLabel('Position').fill('0.1');
  const preview = async () => slice(await pixelsOf(page.locator('canvas').first()), [12, 7, 8, 4]);
  await eventually(async () => maxDifference(await preview(), BLUE)).toBeLessThanOrEqual(1);

  const movie = await savedBy(button('Export MP4'));
  expect(probe(movie)).toMatchObject({ frames: 18, video: { width: 1280 }, audio: { codec_name: 'aac' } });
  decodeFrames(movie).forEach((frame, index) =>
    expect(maxDifference(slice(frame, [600, 340, 16, 16]), index < 6 ? BLUE : RED)).toBeLessThan(12),
  );
  await page.getByText('0.10 / 0.60 s').waitFor();
  expect(await page.getByRole('alert').count()).toBe(0);
});
