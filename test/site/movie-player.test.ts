import { expect, test } from 'vitest';
import { numberedClip, x265 } from '../support/clips.js';
import { ffmpeg } from '../support/ffmpeg.js';
import { useSite } from './site.js';

const open = useSite();

test('the position bar holds the picture while it is held, and its arrow keys step', async () => {
  const page = await open('demos/h265.html', { viewport: { width: 480, height: 900 } });
  const button = (name) => page.getByRole('button', { name, exact: true });
  const buffer = ffmpeg([numberedClip(x265(''))]);
  await page.getByLabel('Open a movie').setInputFiles({ name: 'a.mp4', mimeType: 'video/mp4', buffer });
  await page.getByText('32×32 at 30 fps').waitFor();
  await button('Pause').waitFor();

  const bar = page.getByLabel('Position');
  await bar.hover();
  await page.mouse.down();
  await button('Play').waitFor();
  await bar.fill('0.5');
  await page.getByText('frame 16 of 30').waitFor();
  await page.mouse.up();
  await button('Pause').click();

  await bar.fill('0.2');
  await page.getByText('frame 7 of 30').waitFor();
  for (const key of ['ArrowRight', 'ArrowRight', 'ArrowRight', 'ArrowLeft']) await bar.press(key);
  await page.getByText('frame 9 of 30').waitFor();
  expect(await page.getByRole('alert').count()).toBe(0);
});
