import { readFileSync } from 'node:fs';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { probe } from '../support/written.js';
import { callsOf, eventually, savedBy, useSite } from './site.js';

const open = useSite();

test('the wall plays four streams, says when one stalls, and saves, enlarges and replaces it', async () => {
  const page = await open('demos/wall.html', { viewport: { width: 480, height: 1000 }, tolerated: /404/ });
  const button = (name) => page.getByRole('button', { name });
  const stateOf = (name) => () => button(name).getAttribute('data-state');
  /** The colour near the top of a tile. */
  async function skyOf(name) {
    const { x, y, width, height } = await button(name).boundingBox();
    const clip = { x: x + 0.45 * width, y: y + 6, width: 0.3 * width, height: 0.1 * height };
    return (await sharp(await page.screenshot({ clip })).stats()).channels.map(({ mean }) => mean);
  }
  const isDay = async (name) => (await skyOf(name))[2] > 150;
  const isNight = (name) => skyOf(name).then(([, green, blue]) => green < 60 && blue > 40 && blue < 150);

  for (const name of ['1 lake', '3 shore']) await eventually(() => isNight(name)).toBe(true);
  for (const name of ['2 field', '4 sky']) await eventually(() => isDay(name)).toBe(true);
  expect(await callsOf(page)).toMatchObject({ contexts: 1 });

  await button('2 field').click();
  await page.getByLabel('Pull the cable').check();
  await eventually(stateOf('2 field')).toBe('stalled');
  await eventually(stateOf('1 lake')).toBe('playing');
  await page.getByLabel('Pull the cable').uncheck();
  await eventually(stateOf('2 field')).toBe('playing');

  await button('Enlarge').click();
  await button('1 lake').waitFor({ state: 'detached' });
  await eventually(() => isDay('2 field')).toBe(true);
  const snapshot = sharp(readFileSync(await savedBy(button('Snapshot'))));
  expect(await snapshot.metadata()).toMatchObject({ width: 640, height: 360 });
  const { video } = probe(await savedBy(button('Save the last 10 s')));
  expect(video).toMatchObject({ codec_name: 'h264', width: 640 });

  await page.route('**/none.flv', (route) => route.fulfill({ status: 404 }));
  await page.getByLabel('Address').fill(new URL('none.flv', page.url()).href);
  await button('Show here').click();
  expect(await page.getByRole('alert').textContent()).toContain('404');
  await button('Enlarge').click();
  await eventually(() => isDay('4 sky')).toBe(true);

  await page.getByRole('link', { name: 'The guide' }).click();
  await page.locator('.vp-doc').waitFor();
  expect(await page.getByRole('alert').count()).toBe(0);
});
