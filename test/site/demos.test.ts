import sharp from 'sharp';
import { expect, test } from 'vitest';
import { numberedClip, x265 } from '../support/clips.js';
import { maxDifference } from '../support/compare.js';
import { ffmpeg } from '../support/ffmpeg.js';
import { flat, slice } from '../support/images.js';
import { eventually, pixelsOf, pngFile, savedBy, useSite } from './site.js';

const open = useSite();

test.for(['studio', 'depth'])('the %s page draws a picture, and is left with no error', async (name) => {
  const page = await open(`demos/${name}.html`, {
    reducedMotion: 'reduce',
    viewport: { width: 800, height: 600 },
  });
  async function spread() {
    const clip = await page.locator('canvas').first().boundingBox();
    const { channels } = await sharp(await page.screenshot({ clip })).stats();
    return channels[1].stdev;
  }
  await eventually(spread).toBeGreaterThan(20);
  expect(await page.getByRole('alert').count()).toBe(0);
  await page.getByRole('link', { name: 'Manual' }).first().click();
  await page.locator('.vp-doc').waitFor();
  expect(await page.getByRole('alert').count()).toBe(0);
});

test('the H.265 page plays its clip, and seeks and steps in a chosen file', async () => {
  const page = await open('demos/h265.html', { viewport: { width: 480, height: 900 } });
  await page.getByText(/frame ([3-9]|\d\d+) of 180/).waitFor();
  await page.getByLabel('Open a movie').setInputFiles({
    name: 'a.mp4',
    mimeType: 'video/mp4',
    buffer: ffmpeg([numberedClip(x265(''))]),
  });
  await page.getByText('32×32 at 30 fps').waitFor();
  await page.getByRole('button', { name: 'Pause' }).click();
  await page.getByLabel('Position').fill('0.5');
  await page.getByText('frame 16 of 30').waitFor();
  await page.getByLabel('Previous frame').click();
  await page.getByText('frame 15 of 30').waitFor();
  await page.getByRole('button', { name: 'Play', exact: true }).waitFor();
  expect(await page.getByRole('alert').count()).toBe(0);
});

test('the photo editor adjusts a photo through a mask, and saves it at full size', async () => {
  const page = await open('demos/photo.html', { viewport: { width: 480, height: 900 } });
  await page
    .getByLabel('Open a photo')
    .setInputFiles(await pngFile('grey.png', flat(2100, 100, [118, 118, 118])));
  await page.getByText('2100×100').waitFor();
  await page.getByLabel('Mask', { exact: true }).selectOption('linear');
  const canvas = page.locator('canvas');
  const middle = async () => slice(await pixelsOf(canvas, [33, 99]), [16, 50, 1, 1]);
  const histogram = () => page.getByLabel('Histogram').innerHTML();
  await page.getByLabel('Exposure', { exact: true }).fill('-1');
  await eventually(async () => maxDifference(await middle(), [85, 85, 85])).toBeLessThanOrEqual(1);

  const counted = await histogram();
  await page.getByLabel('Exposure', { exact: true }).fill('1');
  await page.getByLabel('Masked Exposure').fill('-1');
  await eventually(histogram).not.toBe(counted);
  await page.getByLabel('Before and after').fill('1');
  await eventually(async () => maxDifference(await middle(), [118, 118, 118])).toBeLessThanOrEqual(1);

  const saved = sharp(await savedBy(page.getByRole('button', { name: 'Save at full size' })));
  const { data, info } = await saved.ensureAlpha().raw().toBuffer({ resolveWithObject: true });
  expect([info.width, info.height, !!(await saved.metadata()).icc]).toEqual([2100, 100, true]);
  expect(maxDifference(slice({ ...info, data }, [0, 0, 9, 1]), [118, 118, 118])).toBeLessThanOrEqual(2);
  expect(maxDifference(slice({ ...info, data }, [0, 90, 9, 1]), [162, 162, 162])).toBeLessThanOrEqual(2);
  expect(await page.getByRole('alert').count()).toBe(0);
});
