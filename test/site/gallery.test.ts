// The filters' examples, in the playground and in the reference.
import { expect, test } from 'vitest';
import { CALM, handsOn, INVERSE } from './playground.js';
import { callsOf, eventually, pixelsOf, useSite } from './site.js';

const open = useSite();
const start = async () => handsOn(await open('demos/playground.html', CALM));

test('the gallery draws only the tiles on screen, on the one context, and lists every filter', async () => {
  const { page, button, shows } = await (await start()).startFlat();
  const tiles = page.locator('.gallery li');
  const drawn = page.locator('.gallery canvas.drawn');
  await page.getByRole('searchbox').clear();
  await button('Add halftone').locator('.drawn').waitFor();
  await tiles.last().scrollIntoViewIfNeeded();
  await tiles.last().locator('.drawn').waitFor();
  expect(await tiles.count()).toBeGreaterThanOrEqual(158);
  expect(await drawn.count()).toBeLessThanOrEqual(28);
  expect(await tiles.nth(80).locator('.drawn').count()).toBe(0);

  await page.getByRole('searchbox').fill('colour invert');
  await shows(INVERSE, tiles.first().locator('canvas'));
  expect(await callsOf(page)).toMatchObject({ contexts: 1 });
});

test('every tile of the gallery can be drawn', async () => {
  const { page } = await (await start()).startFlat();
  await page.getByRole('searchbox').clear();
  await page.getByRole('button', { name: 'Add halftone' }).waitFor();
  for (const tile of await page.locator('.gallery li').all()) {
    await tile.scrollIntoViewIfNeeded();
    await tile.locator('.drawn, .failure').first().waitFor();
    expect.soft(await tile.locator('.failure').count(), await tile.textContent()).toBe(0);
  }
});

test('the reference draws its pictures, its "try it" link works, and the graph outlasts a look at the manual', async () => {
  const page = await open('filters/color.html#grayscale', CALM);
  const { output, titles, card } = handsOn(page);
  const isGrey = async (canvas) => {
    const { data } = await pixelsOf(canvas);
    const greys = data.filter((level, index) => index % 4 === 0 && Math.abs(level - data[index + 2]) <= 1);
    return greys.length === data.length / 4 && new Set(greys).size > 30;
  };
  await eventually(() => isGrey(page.getByRole('img', { name: /^grayscale/ }).locator('canvas'))).toBe(true);
  expect(
    await page
      .getByRole('img', { name: /^whiteBalance/ })
      .locator('.drawn')
      .count(),
  ).toBe(0);

  await page.locator('a[href$="filter=grayscale"]').click();
  await eventually(() => isGrey(output)).toBe(true);
  await page.getByRole('link', { name: 'Reference', exact: true }).last().click();
  await page.getByRole('heading', { name: 'grayscale' }).first().waitFor();
  await page.getByRole('link', { name: 'Playground' }).first().click();
  await card('grayscale').waitFor();
  expect(await titles()).toEqual(['Balloons', 'grayscale']);
  await eventually(() => isGrey(output)).toBe(true);
  expect(await callsOf(page)).toMatchObject({ contexts: 1 });
});
