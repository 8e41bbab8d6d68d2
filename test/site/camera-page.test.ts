import sharp from 'sharp';
import { expect, test } from 'vitest';
import { maxDifference } from '../support/compare.js';
import { flat, slice } from '../support/images.js';
import { pngFile, savedBy, useSite } from '../support/site.js';
import { decodeFrames, probe } from '../support/written.js';

const open = useSite();

test('the camera page keys out a green screen, records it with sound, and takes a photo', async () => {
  const page = await open('demos/camera.html', { viewport: { width: 480, height: 900 } });
  const button = (name) => page.getByRole('button', { name });

  await button('Start the camera').click();
  await page.getByLabel('Camera', { exact: true }).waitFor();
  await page
    .getByLabel('Choose a background')
    .setInputFiles(await pngFile('backdrop.png', flat(16, 9, [200, 0, 200])));
  // The fake camera's ground is green.
  await page.locator('canvas').click({ position: { x: 20, y: 200 } });
  await page.getByRole('checkbox', { name: 'Replace the screen', checked: true }).waitFor();
  await button('Record').click();
  await page.getByText(/● [1-9]/).waitFor();
  const movie = await savedBy(button('Stop and save'));

  expect(probe(movie)).toMatchObject({ video: { width: 1280 }, audio: { codec_name: 'aac' } });
  expect(maxDifference(slice(decodeFrames(movie).at(-1), [1200, 640, 16, 16]), [200, 0, 200])).toBeLessThan(
    10,
  );
  expect(await sharp(await savedBy(button('Take a photo'))).metadata()).toMatchObject({ format: 'jpeg' });
  expect(await page.getByRole('alert').count()).toBe(0);
});
