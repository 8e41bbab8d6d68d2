// Where the user's own files go, and editing by keyboard.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { ffmpeg } from '../support/ffmpeg.js';
import { disc, giftMaker, grey } from '../support/gifts.js';
import { flat, paint } from '../support/images.js';
import { CALM, COLOR, handsOn, mp4File } from './playground.js';
import { eventually, pngFile, savedBy, useSite } from './site.js';

const open = useSite();
const start = async () => handsOn(await open('demos/playground.html', CALM));
const { encode, plain, slotted } = giftMaker(ffmpeg);
const [RED, CYAN, BLUE, WHITE] = [
  [255, 0, 0],
  [0, 255, 255],
  [0, 0, 255],
  [255, 255, 255],
];

test('the samples give way, a gift keeps its shape, and the graph outlives a reload', async () => {
  const { page, button, card, titles, add, remove, shows, showsAt, ...hands } = await start();
  const emptyGallery = () => page.getByRole('searchbox').fill('no such filter');
  await emptyGallery();
  await remove('Star');
  await eventually(titles).toEqual(['Lake', 'hsb']);
  await button('Undo').click();
  await card('Star').waitFor();

  const bad = { name: 'bad.png', mimeType: 'image/png', buffer: Buffer.from('no picture') };
  const wide = await pngFile('wide.png', flat(64, 36, BLUE));
  await page.locator('header [type=file]').setInputFiles([bad, wide]);
  await page.getByRole('alert').getByText('Could not use bad.png').waitFor();
  await eventually(titles).toEqual(['hsb', 'wide.png']);
  await remove('hsb');

  // The gift is square, so it spans 18 of the 32 columns here, and 9 of the 18 rows on the tall picture.
  await hands.drop(mp4File('gift.mp4', await plain([...RED, 255])));
  await card('gift.mp4').waitFor();
  await add('colorInvert');
  await emptyGallery();
  await hands.drop(await pngFile('tall.png', flat(32, 64, COLOR)));
  const onTall = (color) =>
    showsAt([
      [1, 9, color],
      [16, 5, color],
      [16, 3, COLOR],
    ]);
  await onTall(CYAN);
  await remove('pad');
  await shows(CYAN);
  await showsAt([[16, 1, CYAN]]);
  await card('normalBlend').press('Enter');
  await page.getByLabel('Input 2').selectOption('Nothing');
  await page.getByLabel('Input 2').selectOption('gift.mp4');
  await onTall(RED);

  await add('lightenBlend', 'Instead of');
  await onTall([255, 100, 40]);
  const before = await titles();
  expect(before).not.toContain('Gradient');
  // A read waits for the writes that began before it.
  await page.evaluate(async () => {
    const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const kept = await done(indexedDB.open('framepipe-playground'));
    await done(kept.transaction('files').objectStore('files').count());
  });
  await page.reload();
  await emptyGallery();
  await onTall([255, 100, 40]);
  await eventually(titles).toEqual(before);

  await card('lightenBlend').press('Enter');
  await page.getByLabel('Input 2').selectOption('Nothing');
  await page.getByText('Connect every input').waitFor();
  await hands.drop(mp4File('blue.mp4', await plain([...BLUE, 255])));
  await onTall([200, 100, 255]);

  await button('New').click();
  await eventually(titles).toEqual(['Lake, still']);
  await button('Undo').click();
  await onTall([200, 100, 255]);
});

test('white art comes back as a gift and a grey movie as a movie, and either can be read as the other', async () => {
  const { page, button, card, titles, shows, showsAt, chooseExport, output, ...hands } = await (
    await start()
  ).startFlat();
  const reading = page.getByLabel('Read it as');
  const hasSize = (size) => page.locator('.facts').getByText(size).waitFor();
  await hands.drop(await pngFile('white.png', flat(64, 36, [...WHITE, 128])));
  await card('white.png').waitFor();
  await chooseExport('Side-by-side gift');
  await page.getByLabel('Seconds').fill('0.1');
  const packed = readFileSync(await savedBy(button('Save')));
  await button('Undo').click();
  await shows(COLOR);
  await hands.drop(mp4File('white.mp4', packed));
  await shows([228, 178, 148], output, 8);

  await reading.selectOption('An ordinary movie');
  await hasSize('128×36');
  await eventually(titles).toEqual(['white.mp4']);

  await hands.drop(mp4File('grey.mp4', await encode(Array(3).fill(grey(disc(96, 32))))));
  await hasSize('96×32');
  expect(await reading.inputValue()).toBe('movie');
  await reading.selectOption('A gift, alpha on the left');
  await hasSize('48×32');
  expect(await hands.textOf('Code')).toContain("AlphaVideo.open('grey.mp4', { alphaSide: 'left' })");
  await hands.drop(await pngFile('under.png', flat(48, 32, BLUE)));
  await showsAt([[0, 17, BLUE]]);
  expect(await titles()).toContain('grey.mp4');

  await hands.drop(mp4File('slot.mp4', await slotted({})));
  await page.getByRole('switch', { name: 'Fusion' }).uncheck();
  const passTitles = page.getByRole('list', { name: 'Passes' }).locator('b');
  const countOf = async (title) =>
    (await passTitles.allTextContents()).filter((each) => each === title).length;
  await eventually(() => countOf('slot.mp4')).toBeGreaterThan(1);
  await eventually(() => countOf('Output')).toBe(1);
});

test('keys reach a new filter at once and undo it, move a card in one step, and Compare lines up after a crop', async () => {
  const { page, button, card, titles, add, showsAt, ...hands } = await (await start()).startFlat();
  const search = page.getByRole('searchbox');
  const focused = () =>
    page.evaluate(() => `${document.activeElement.type} ${document.activeElement.ariaLabel}`);
  await search.clear();
  await search.press('Enter');
  await search.fill('gaussianBlur');
  await search.press('Enter');
  await eventually(focused).toBe('range Blur radius in pixels');
  await eventually(titles).toEqual(['flat.png', 'gaussianBlur']);
  await page.keyboard.press('ControlOrMeta+z');
  await eventually(titles).toEqual(['flat.png']);
  expect(await search.inputValue()).toBe('gaussianBlur');

  const place = () => card('flat.png').evaluate(({ style }) => style.transform);
  const home = await place();
  for (const key of ['Enter', 'ArrowDown', 'ArrowDown']) await card('flat.png').press(key);
  await eventually(place).not.toBe(home);
  await page.keyboard.press('ControlOrMeta+z');
  await eventually(place).toBe(home);
  expect(await titles()).toEqual(['flat.png']);

  // The crop keeps the middle three fifths, so the edge that was at 5/16 comes to 3/16.
  await hands.drop(
    await pngFile(
      'edge.png',
      paint(160, 90, (x) => (x < 50 ? RED : BLUE)),
    ),
  );
  await card('edge.png').waitFor();
  await add('colorInvert');
  await add('crop');
  await page.keyboard.press('Escape');
  await eventually(focused).toBe('search Search the filters');
  await button('Compare').click();
  await showsAt([
    [4, 9, CYAN],
    [7, 9, [255, 255, 0]],
  ]);
  await showsAt(
    [
      [4, 9, RED],
      [7, 9, BLUE],
    ],
    4,
    page.locator('canvas.before'),
  );
});
