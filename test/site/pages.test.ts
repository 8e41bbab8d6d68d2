// What the site's pages have in common.
import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { eventually, pixelsOf, useSite } from './site.js';

const open = useSite();

test("the first page shows the README's example and table, and runs the example", async () => {
  const page = await open('', { reducedMotion: 'reduce' });
  await page.getByText("Movie.open('balloons.mp4')").waitFor();
  await page.getByRole('cell', { name: 'PixiJS' }).waitFor();
  const blueOfSky = async () => (await pixelsOf(page.locator('canvas'))).data[4 * (32 * 3 + 10) + 2];
  await eventually(blueOfSky).toBeGreaterThan(60);
});

test('without WebGL2, the playground and every demo say so', async () => {
  const page = await open('getting-started.html');
  await page.addInitScript(() => {
    const { getContext } = HTMLCanvasElement.prototype;
    HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
      return kind === 'webgl2' ? null : getContext.call(this, kind, ...rest);
    };
  });
  const start = page.url();
  for (const name of readdirSync('docs/demos').filter((name) => name !== 'device-check.md')) {
    await page.goto(new URL(`demos/${name.replace('.md', '.html')}`, start).href);
    expect(await page.getByRole('alert').textContent(), name).toContain('needs WebGL2');
  }
});

test('a link to a name in the source opens its entry in the reference', async () => {
  const page = await open('guides/photo-editor.html');
  await page.locator('.vp-doc a[href$="filters/photo.html#develop"]').first().click();
  await page.getByRole('img', { name: /^develop/ }).waitFor();
});

test('a link to the playground from version 0.1 still opens it', async () => {
  const page = await open('?filter=grayscale', { reducedMotion: 'reduce' });
  await page.locator('.graph').getByText('grayscale').first().waitFor();
});

test('so does a link that version 0.1 shared', async () => {
  const { chain } = JSON.parse(readFileSync('test/fixtures/presets/links.json', 'utf8'));
  const page = await open(chain, { reducedMotion: 'reduce' });
  await page.getByRole('button', { name: 'Open the graph' }).click();
  await eventually(() => page.locator('.card .title').allTextContents()).toEqual(
    expect.arrayContaining(['sepia', 'contrast']),
  );
});
