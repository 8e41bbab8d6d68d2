// Text, scenes, keyframes and live streams.
import { inflateSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { maxDifference } from '../support/compare.js';
import { ffmpeg } from '../support/ffmpeg.js';
import { giftMaker } from '../support/gifts.js';
import { flat } from '../support/images.js';
import { decodeFrames, probe } from '../support/written.js';
import { MOCK_SERVERS, runCopied, serve } from './playground-servers.js';
import { CALM, COLOR, handsOn, meanOf, mp4File } from './playground.js';
import { drop, eventually, pixelsOf, pngFile, savedBy, useSite } from './site.js';

const open = useSite();
const start = async (tolerated = MOCK_SERVERS) =>
  handsOn(await open('demos/playground.html', { ...CALM, tolerated })).startFlat();
const BLUE = [0, 0, 255];

test("a slider's keyframes follow the playhead, on a still and over clips that loop apart, and in an export", async () => {
  const { page, button, card, add, shows, output, chooseExport, ...hands } = await start();
  const slider = page.getByRole('slider', { name: 'Brightness' });
  const goTo = async (time) => {
    await page.getByLabel('Playhead').fill(String(time));
    await page.getByText(`${time.toFixed(2)} s`).waitFor();
  };
  const brighter = (color, share) => color.map((level) => level + 255 * share);
  await add('brightness');
  await slider.fill('0');
  await button('Keyframe: Brightness').click();
  await goTo(1);
  await slider.fill('0.2');
  await goTo(0.5);
  await shows(brighter(COLOR, 0.1));
  await eventually(() => slider.inputValue()).toBe('0.1');
  await page.getByLabel('Easing from keyframe 1').selectOption('step-end');
  await shows(COLOR);
  await button('Undo').click();
  await shows(brighter(COLOR, 0.1));
  await page.getByLabel('When keyframe 2 is').fill('0.4');
  await page.keyboard.press('Enter');
  await shows(brighter(COLOR, 0.2));

  const { encode, plain } = giftMaker(ffmpeg);
  await hands.drop(
    mp4File('long.mp4', await encode(Array(6).fill(flat(64, 36, [40, 80, 120])), { rate: 10 })),
  );
  await card('long.mp4').waitFor();
  await hands.drop(mp4File('short.mp4', await plain([0, 0, 0, 0], { frames: 2, rate: 10 })));
  await card('short.mp4').waitFor();
  await card('normalBlend').press('Enter');
  await add('exposure');
  await page.getByRole('slider', { name: 'Exposure' }).fill('0');
  await button('Keyframe: Exposure').click();
  await goTo(0.3);
  await page.getByRole('slider', { name: 'Exposure' }).fill('-3');
  await chooseExport('WebM movie');
  const frames = decodeFrames(await savedBy(button('Save')));
  const expected = [0, 1, 2, 3, 4, 5].map((index) =>
    brighter([40, 80, 120], 0.05 * Math.min(index, 4)).map((level) => level / 2 ** Math.min(index, 3)),
  );
  expect(frames.map((frame, index) => maxDifference(meanOf(frame), expected[index]) <= 5)).toEqual(
    Array(6).fill(true),
  );
  await shows(expected[3], output, 4);
  expect(await hands.textOf('Code')).toContain('setKeyframeClock(exposure_1, movie)');
});

test('text and pictures are layers of a scene, which follows its backdrop, and is in links and copied code', async () => {
  const { page, button, card, titles, shows, showsAt, output, remove, textOf, ...hands } = await start();
  /** The words are white, and nothing else has much green. */
  const inkIn = async (canvas = output) =>
    (await pixelsOf(canvas, [128, 72])).data.filter((level, index) => index % 4 === 1 && level > 200).length;
  await button('Text').click();
  await page.keyboard.press('ControlOrMeta+a');
  await page.keyboard.insertText("<b>it's `W`");
  const photo = await pngFile('photo.png', flat(640, 360, COLOR));
  await hands.drop(photo);
  await page.locator('.facts').getByText('640×360').waitFor();
  await eventually(inkIn).toBeGreaterThan(40);
  await card('Text').press('Enter');
  expect(await page.getByRole('spinbutton', { name: 'X', exact: true }).inputValue()).toBe('320');
  await page.getByRole('slider', { name: 'Opacity' }).fill('0');
  await eventually(inkIn).toBe(0);
  await button('Reset Opacity').click();

  const inset = await pngFile('inset.png', flat(16, 9, BLUE));
  await drop(page.locator('.graph'), inset);
  await card('inset.png').waitFor();
  await card('Scene').press('Enter');
  await page.getByLabel('Input 3').selectOption('inset.png');
  await showsAt([
    [7, 9, COLOR],
    [9, 9, BLUE],
    [16, 9, BLUE],
  ]);
  await page.locator('summary').getByText('Text').click();
  await page
    .getByRole('group', { name: 'Layer 2' })
    .getByRole('button', { name: 'Bring to the front' })
    .click();
  await eventually(inkIn).toBeGreaterThan(40);
  await button('Undo').click();
  await eventually(inkIn).toBe(0);

  // The inset goes to the top left corner, and has a keyframe there.
  await page.getByRole('group', { name: 'Layer 3' }).getByRole('button', { name: 'Keyframe: X' }).click();
  await page.locator('.handle[title="inset.png"]').hover();
  await page.mouse.down();
  await page.mouse.move(0, 0);
  await page.mouse.up();
  const corner = [
    [6, 3, BLUE],
    [10, 3, COLOR],
  ];
  await showsAt(corner);
  const ink = await inkIn();

  await page.goto(await textOf('Share'));
  await button('Open the graph').click();
  await eventually(titles).toEqual(['Scene', 'Text', 'Balloons, still', 'Balloons, still 2']);
  await card('Text').press('Enter');
  expect(await page.getByLabel('Words').inputValue()).toBe("<b>it's `W`");
  await button('Undo').click();
  await card('photo.png').waitFor();
  await remove('Text');
  await shows(COLOR);
  await button('Undo').click();
  await card('Text').waitFor();

  const canvas = await runCopied(page, [photo, inset], 288);
  await showsAt(corner, 4, canvas);
  await eventually(async () => Math.abs((await inkIn(canvas)) / ink - 1)).toBeLessThan(0.3);
});

test("a stream is opened by its URL, which stays out of links, and the sample's is recorded live", async () => {
  const { page, button, card, titles, shows, output, textOf, chooseExport } = await start(
    new RegExp(`${MOCK_SERVERS.source}|401|ERR_INCOMPLETE_CHUNKED_ENCODING`),
  );
  const picture = ['-f', 'lavfi', '-i', 'color=0x2850a0:s=64x36:r=10:d=1', '-c:v', 'libx264', '-bf', '0'];
  const flv = ffmpeg([[...picture, '-flvflags', 'no_duration_filesize', 'out.flv']]);
  const folder = await serve(({ url }, response) => {
    response.writeHead(url.endsWith('secret') ? 200 : 401, { 'Access-Control-Allow-Origin': '*' }).write(flv);
  });
  const { host } = new URL(folder);
  await button('Replace with').click();
  await page.getByLabel('Stream URL').fill(`${folder}room.flv?key=wrong`);
  await button('Connect').click();
  await page.getByRole('dialog').getByRole('alert').getByText('401').waitFor();
  await page.getByLabel('Stream URL').fill(`${folder}room.flv?key=secret`);
  await button('Connect').click();
  await shows([40, 80, 160], output, 12);
  await eventually(titles).toEqual([host]);
  expect(await textOf('Code')).toContain(`LiveStream.open('${folder}room.flv?key=secret')`);

  const link = await textOf('Share');
  expect(String(inflateSync(Buffer.from(link.split('=')[1], 'base64url')))).not.toMatch(/secret|room/);
  await page.goto(link);
  await button('Open the graph').click();
  await card('Shore, live').waitFor();
  await chooseExport('WebM movie');
  await page.getByLabel('Seconds').fill('0.3');
  expect(probe(await savedBy(button('Save'))).video).toMatchObject({ width: 640, height: 360 });

  await button('Undo').click();
  await card(host).waitFor();
  await page.reload();
  await card('Shore, live').waitFor();
  await button('Undo').click();
  await shows([40, 80, 160], output, 12);
});
