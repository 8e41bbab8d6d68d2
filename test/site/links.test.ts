import { deflateSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { CALM, COLOR, handsOn } from './playground.js';
import { callsOf, eventually, useSite } from './site.js';

const open = useSite();
const start = async (path = 'demos/playground.html') => handsOn(await open(path, CALM));

test('a link fetches, films and compiles nothing until the user agrees, and then shows the same graph', async () => {
  const author = await (await start()).startFlat();
  await author.button('Add a source').click();
  await author.button('Camera').click();
  await author.card('Camera').waitFor();
  await author.button('Show on the output').click();
  await author.button('GLSL').click();
  await author.typeShader('// <b>é</b>\nreturn vec4(amount, 0.2, 1.0, 1.0);');
  await author.shows([128, 51, 255]);
  await author.page.getByRole('slider', { name: 'Amount' }).fill('0.8');
  const link = await author.textOf('Share');
  await author.page.close();

  const { page, button, shows, titles } = await start(link);
  const dialog = page.getByRole('dialog');
  expect(await dialog.textContent()).toMatch(/Start your camera.*in place of flat\.png.*<b>é<\/b>/s);
  const fetched = await page.evaluate(() => performance.getEntriesByType('resource').map(({ name }) => name));
  expect(fetched.filter((url) => url.includes('/samples/'))).toEqual([]);
  expect(await callsOf(page)).toEqual({ contexts: 0, programs: 0, cameras: 0 });

  await button('Not now').click();
  await eventually(titles).toEqual(['Lake', 'Star', 'normalBlend', 'hsb']);
  expect(await callsOf(page)).toMatchObject({ cameras: 0 });

  await page.goto(link);
  await button('Open the graph').click();
  await shows([204, 51, 255]);
  expect(await titles()).toEqual(['Balloons, still', 'Camera', 'custom1']);
});

test('a bad link gets a message that names the cause, and the graph stays', async () => {
  const { page, button, shows, titles, startFlat } = await start('?filter=constructor');
  const says = (pattern) => page.getByRole('alert').getByText(pattern).waitFor();
  await says(/no filter called “constructor”/);
  await startFlat();

  const sketch = (filter, asset = { kind: 'sample', id: 'still' }) => ({
    preset: { version: 1, nodes: [{ filter, inputs: [{ asset: 'a' }] }], outputs: [{ node: 0 }] },
    assets: { a: asset },
    shaders: {},
    places: [],
  });
  const pack = (value) => `#v1=${deflateSync(JSON.stringify(value)).toString('base64url')}`;
  const follow = (fragment) => page.evaluate((hash) => void (location.hash = hash), fragment);
  for (const [fragment, cause] of [
    [pack(sketch('sepia')).slice(0, -9), /cut short/],
    [pack(sketch('sepia')).replace('v1', 'v2'), /version 2/],
    [pack(' '.repeat(2 ** 22)), /more than 256 KiB/],
    [pack(sketch('sepia', { kind: 'sample', id: '../elsewhere.png' })), /assets\.a\.id is wrong/],
  ]) {
    await follow(fragment);
    await says(cause);
  }
  await follow(`${pack(sketch('sepiaa'))}).`);
  await button('Open the graph').click();
  await says(/nodes\[0\]\.filter is 'sepiaa'/);
  await shows(COLOR);
  expect(await titles()).toEqual(['flat.png']);
});
