// What leaves the playground: files, code and links.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { deflateSync } from 'node:zlib';
import sharp from 'sharp';
import ts from 'typescript';
import { build } from 'vite';
import { expect, test } from 'vitest';
import { alias } from '../../scripts/aliases.mjs';
import { maxDifference } from '../support/compare.js';
import { ffmpeg } from '../support/ffmpeg.js';
import { giftMaker, SOUND } from '../support/gifts.js';
import { flat, pixelAt, slice } from '../support/images.js';
import { CALM, COLOR, handsOn } from '../support/playground.js';
import { callsOf, eventually, pixelsOf, pngFile, savedBy, useSite } from '../support/site.js';
import { decodeFrames, probe } from '../support/written.js';

const open = useSite();
const start = async (path = '') => handsOn(await open(path, CALM));

/** The browser's encoder leaves single pixels of so small a frame well off, but not their mean. */
function meanOf({ width, height, data }) {
  const sumOf = (channel) => data.reduce((sum, level, index) => sum + (index % 4 === channel ? level : 0), 0);
  return { data: [0, 1, 2].map((channel) => sumOf(channel) / (width * height)) };
}

test('it saves a picture, records every frame with sound, packs a gift, and cancels', async () => {
  const { page, button, add, drop, card } = await (await start()).startFlat();
  async function choose(format) {
    await button('Export').click();
    await page.getByLabel('Format').selectOption(format);
  }
  await add('opacity');
  await choose('PNG picture');
  const { data, info } = await sharp(await savedBy(button('Save')))
    .raw()
    .toBuffer({ resolveWithObject: true });
  expect(maxDifference({ ...info, data }, flat(64, 36, [...COLOR, 128]))).toBeLessThanOrEqual(2);

  await choose('VAP gift');
  await page.getByLabel('Seconds').fill('300');
  await button('Save').click();
  await eventually(() => page.getByRole('progressbar').evaluate((bar) => bar.value)).toBeGreaterThan(0);
  await button('Cancel').click();
  await page.getByLabel('Seconds').fill('0.2');
  const gift = await savedBy(button('Save'));
  const { info: layout } = JSON.parse(readFileSync(gift, 'latin1').split('vapc').at(-1));
  const packed = decodeFrames(gift);
  expect(packed).toHaveLength(6);
  expect(maxDifference(meanOf(slice(packed[5], layout.rgbFrame)), [100, 50, 20])).toBeLessThanOrEqual(5);
  expect(maxDifference(meanOf(slice(packed[5], layout.aFrame)), [128, 128, 128])).toBeLessThanOrEqual(5);

  const reds = [40, 90, 140, 190, 240];
  const frames = reds.map((red) => flat(64, 36, [red, 20, 200]));
  const buffer = await giftMaker(ffmpeg).encode(frames, { rate: 10, ...SOUND });
  await drop({ name: 'ramp.mp4', mimeType: 'video/mp4', buffer });
  await card('ramp.mp4').waitFor();
  await choose('MP4 movie');
  const movie = await savedBy(button('Save'));
  expect(probe(movie)).toMatchObject({ frames: 5, audio: { codec_name: 'aac' } });
  decodeFrames(movie).forEach((frame, index) =>
    expect(maxDifference(meanOf(frame), [reds[index] / 2, 10, 100])).toBeLessThanOrEqual(5),
  );
});

test('the copied TypeScript type-checks, and shows the same picture', async () => {
  const { page, output, add, button, typeShader, textOf, drop, card } = await start();
  const file = await pngFile("it's #1.png", flat(64, 36, COLOR));
  await drop(file);
  await card('hsb').click();
  await add('lut');
  await add('swirl');
  await button('GLSL').click();
  await typeShader('// `${odd}` \\n\nreturn vec4(image.bgr * color.rgb, 1.0);');
  await eventually(async () => pixelAt(await pixelsOf(output), 1, 1)[0]).toBeLessThan(100);
  const expected = await pixelsOf(output);

  const entry = resolve('.cache/copied/graph.ts');
  mkdirSync('.cache/copied', { recursive: true });
  writeFileSync(entry, await textOf('Code'));
  const { config } = ts.readConfigFile('tsconfig.json', ts.sys.readFile);
  const { options } = ts.parseJsonConfigFileContent(config, ts.sys, process.cwd());
  const program = ts.createProgram([entry], options);
  const faults = ts.getPreEmitDiagnostics(program, program.getSourceFile(entry));
  expect(faults.map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, '\n'))).toEqual([]);

  const [{ output: chunks }] = await build({
    configFile: false,
    logLevel: 'error',
    resolve: { alias },
    build: { write: false, minify: false, lib: { entry, formats: ['es'], fileName: 'graph' } },
  });
  const files = {
    ...Object.fromEntries(chunks.map(({ fileName, code }) => [fileName, code])),
    'index.html': '<link rel="icon" href="data:,"><script type="module" src="graph.js"></script>',
    [file.name]: file.buffer,
  };
  await page.route('**/copied/*', (route) => {
    const name = decodeURIComponent(route.request().url().split('/').at(-1));
    return route.fulfill({
      body: files[name],
      contentType: { js: 'text/javascript', html: 'text/html', png: 'image/png' }[name.split('.').at(-1)],
    });
  });
  await page.goto(new URL('copied/index.html', page.url()).href);
  const canvas = page.locator('canvas');
  await canvas.evaluate((element) => (element.style.cssText = 'width: 512px; height: 288px'));
  // The star turns, so only the ground and the star's middle are compared.
  const differs = async ([x, y]) =>
    maxDifference({ data: pixelAt(await pixelsOf(canvas), x, y) }, pixelAt(expected, x, y));
  await eventually(() => differs([1, 1])).toBeLessThanOrEqual(2);
  expect(pixelAt(await pixelsOf(canvas), 16, 9)[1]).toBeGreaterThan(pixelAt(expected, 1, 1)[1] + 10);
});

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
