import sharp from 'sharp';
import { expect, test } from 'vitest';
import { maxDifference } from '../support/compare.js';
import { serveDemo } from '../support/demo.js';
import { flat, slice } from '../support/images.js';
import { decodeFrames, probe } from '../support/written.js';

const open = serveDemo('camera');

test('the camera page keys out a green screen, records it with sound, and takes a photo', async () => {
  const page = await open('camera.html', { viewport: { width: 480, height: 900 } });
  const save = async (button) =>
    (await Promise.all([page.waitForEvent('download'), page.click(button)]))[0].path();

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
