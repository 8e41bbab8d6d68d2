import sharp from 'sharp';
import { expect, test } from 'vitest';
import { numbered, x265 } from '../support/clips.js';
import { maxDifference } from '../support/compare.js';
import { serveDemo } from '../support/demo.js';
import { ffmpeg, rgbaInput } from '../support/ffmpeg.js';
import { flat, packAlpha } from '../support/images.js';

const open = serveDemo('pages');

test('the transparent MP4 page plays a chosen file by its switches, and saves a node', async () => {
  const page = await open('graph.html');
  await page.getByText('alphaMask → normalBlend').waitFor();
  const frame = packAlpha(flat(64, 48, [200, 100, 40, 128]), 'right');
  const buffer = ffmpeg([[...rgbaInput(frame), '-pix_fmt', 'yuv420p', 'out.mp4']], frame.data);
  await page.setInputFiles('#file', { name: 'gift.mp4', mimeType: 'video/mp4', buffer });
  await page.selectOption('#side', 'right');
  await page.selectOption('#convention', 'straight');
  await page.getByText('64×48').waitFor();

  await page.selectOption('#node', 'mask');
  const [download] = await Promise.all([page.waitForEvent('download'), page.click('#save')]);
  const { data, info } = await sharp(await download.path())
    .raw()
    .toBuffer({ resolveWithObject: true });
  expect(maxDifference({ ...info, data }, flat(64, 48, [200, 100, 40, 128]))).toBeLessThanOrEqual(3);
});

test.for(['studio.html', 'depth.html'])('%s draws a picture, and shows no error', async (path) => {
  const page = await open(path, { viewport: { width: 640, height: 480 } });
  async function spread() {
    const clip = await page.locator('canvas').first().boundingBox();
    const { channels } = await sharp(await page.screenshot({ clip })).stats();
    return channels[1].stdev;
  }
  await expect.poll(spread, { timeout: 90_000 }).toBeGreaterThan(20);
  expect(await page.textContent('[role=alert]')).toBe('');
});

test('the H.265 page plays its clip, and seeks and steps in a chosen file', async () => {
  const page = await open('h265.html');
  await page.getByText(/frame ([3-9]|\d\d+) of 180/).waitFor();
  await page.setInputFiles('#file', {
    name: 'a.mp4',
    mimeType: 'video/mp4',
    buffer: ffmpeg([numbered(x265(''))]),
  });
  await page.getByText('32×32 at 30 fps').waitFor();
  await page.getByRole('button', { name: 'Pause' }).click();
  await page.fill('#seek', '0.5');
  await page.getByText('frame 16 of 30').waitFor();
  await page.click('#back');
  await page.getByText('frame 15 of 30').waitFor();
  expect([await page.textContent('[role=alert]'), await page.textContent('#play')]).toEqual(['', 'Play']);
});
