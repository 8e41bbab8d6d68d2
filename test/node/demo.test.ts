import { chromium } from 'playwright';
import sharp from 'sharp';
import { createServer } from 'vite';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { launchOptions } from '../../scripts/chromium.mjs';
import { maxDifference } from '../support/compare.js';
import { ffmpeg, rgbaInput } from '../support/ffmpeg.js';
import { flat, packAlpha } from '../support/images.js';

let server, browser;

beforeAll(async () => {
  server = await createServer({ logLevel: 'error', server: { host: '127.0.0.1', watch: null } });
  await server.listen();
  browser = await chromium.launch(launchOptions());
});

afterAll(() => Promise.all([browser?.close(), server?.close()]));

/** Opens a demo page. The test fails if the page logs or shows an error. */
async function open(path) {
  const page = await browser.newPage();
  page.setDefaultTimeout(90_000);
  const errors = [];
  page.on('pageerror', (error) => errors.push(error.message));
  page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
  onTestFinished(async () => {
    const shown = await page.textContent('[role=alert]');
    await page.close();
    expect([errors, shown]).toEqual([[], '']);
  });
  await page.goto(server.resolvedUrls.local[0] + path);
  return page;
}

test('the transparent MP4 page plays a chosen file by its switches, and saves a node', async () => {
  const page = await open('');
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
