import { chromium } from 'playwright';
import sharp from 'sharp';
import { createServer } from 'vite';
import { expect, onTestFinished, test } from 'vitest';
import { launchOptions } from '../../scripts/chromium.mjs';
import { maxDifference } from '../support/compare.js';
import { flat, slice } from '../support/images.js';
import { decodeFrames, probe } from '../support/written.js';

test('the camera page keys out a green screen, records it with sound, and takes a photo', async () => {
  const server = { host: '127.0.0.1', watch: null };
  const demo = await (
    await createServer({ cacheDir: '../.cache/camera', logLevel: 'error', server })
  ).listen();
  const browser = await chromium.launch(launchOptions());
  onTestFinished(() => Promise.all([browser.close(), demo.close()]));
  const page = await browser.newPage({ viewport: { width: 480, height: 900 } });
  page.setDefaultTimeout(90_000);
  const save = async (button) =>
    (await Promise.all([page.waitForEvent('download'), page.click(button)]))[0].path();

  await page.goto(`${demo.resolvedUrls.local[0]}camera.html`);
  await page.click('#start');
  await page.locator('#record:enabled').waitFor();
  const { data, ...raw } = flat(16, 9, [200, 0, 200]);
  const buffer = await sharp(data, { raw: { ...raw, channels: 4 } })
    .png()
    .toBuffer();
  await page.setInputFiles('#file', { name: 'backdrop.png', mimeType: 'image/png', buffer });
  // The fake camera's ground is green.
  await page.click('#preview', { position: { x: 20, y: 200 } });
  await page.locator('#keying:checked').waitFor();
  await page.click('#record');
  await page.getByText(/● [1-9]/).waitFor();
  const movie = await save('#record');

  expect(probe(movie)).toMatchObject({ video: { width: 1280 }, audio: { codec_name: 'aac' } });
  expect(maxDifference(slice(decodeFrames(movie).at(-1), [1200, 640, 16, 16]), [200, 0, 200])).toBeLessThan(
    10,
  );
  expect(await sharp(await save('#photo')).metadata()).toMatchObject({ format: 'jpeg' });
  expect(await page.textContent('[role=alert]')).toBe('');
});
