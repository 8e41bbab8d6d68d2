import sharp from 'sharp';
import { expect, test } from 'vitest';
import { numbered, x265 } from '../support/clips.js';
import { ffmpeg } from '../support/ffmpeg.js';
import { eventually, useSite } from '../support/site.js';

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
    buffer: ffmpeg([numbered(x265(''))]),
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
