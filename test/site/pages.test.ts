// What the site's pages have in common.
import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { useSite } from './site.js';

const open = useSite();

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
