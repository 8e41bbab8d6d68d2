import { expect, test } from 'vitest';
import { maxDifference } from '../support/compare.js';
import { pixelAt } from '../support/images.js';
import { eventually, pixelsOf, useSite } from './site.js';

const open = useSite();
const NAMES = ['Live', 'Inset', 'Split', 'Postcards', 'Blend', 'Break'];

/** Its clock stands still unless a test moves it, so a timed take is wherever the test wants it. */
async function openStudio() {
  const page = await open('demos/studio.html', { viewport: { width: 420, height: 900 } });
  await page.getByText('On air: Live').waitFor();
  await page.evaluate(() => {
    window.now = performance.now();
    performance.now = () => window.now;
  });
  const bar = page.getByLabel('By hand');
  await bar.scrollIntoViewIfNeeded();
  const drag = async (...shares) => {
    const { x, y, width, height } = await bar.boundingBox();
    await page.mouse.move(x + 4, y + height / 2);
    await page.mouse.down();
    for (const share of shares) await page.mouse.move(x + share * width, y + height / 2);
    await page.mouse.up();
  };
  /** A display that is out of view is not drawn. */
  const pixels = async (index, size) => {
    const canvas = page.locator('canvas').nth(index);
    await canvas.evaluate((element) => element.scrollIntoView({ block: 'center' }));
    return pixelsOf(canvas, size);
  };
  const tallied = async () => {
    const tiles = await pixels(2, [960, 360]);
    const frameOf = (index) => pixelAt(tiles, (index % 3) * 320 + 1, Math.floor(index / 3) * 180 + 90);
    return NAMES.filter((_, index) => frameOf(index)[0] > 150);
  };
  return {
    page,
    bar,
    drag,
    pixels,
    tallied,
    choose: (label, option) => page.getByLabel(label).selectOption(option),
    take: () => page.getByRole('button', { name: 'Take' }).dispatchEvent('click'),
    pass: (seconds) => page.evaluate((ms) => (window.now += ms), seconds * 1e3),
    onAir: () => page.getByText('On air').textContent(),
  };
}

test('one drag of the bar is one take, and pulling it back is none', async () => {
  const { bar, drag, tallied, choose, onAir } = await openStudio();
  await drag(0.5, 1, 1.02, 0.9, 1.04);
  expect([await onAir(), await bar.inputValue()]).toEqual(['On air: Inset', '0']);
  await choose('Type', 'cut');
  await drag(0.2, 0.4, 1, 1.02);
  expect(await onAir()).toBe('On air: Split');

  await choose('Type', 'fade');
  await bar.fill('0.5');
  await eventually(tallied).toEqual(['Postcards']);
  await bar.fill('0');
  await eventually(tallied).toEqual(['Split']);
  expect(await onAir()).toBe('On air: Split');
});

test('a timed take survives a nudge and a cue, and an interrupted stinger stays where it was', async () => {
  const { page, bar, pixels, choose, take, pass, onAir } = await openStudio();
  const reaches = (progress) => eventually(() => bar.inputValue()).toBe(progress);
  await choose('Next scene', 'Split');
  await take();
  await pass(0.5);
  await reaches('0.5');
  await bar.evaluate((input) => Object.assign(input, { value: 0.02 }).dispatchEvent(new Event('input')));
  await choose('Next scene', 'Break');
  await pass(0.6);
  await eventually(onAir).toBe('On air: Split');
  expect(await page.getByLabel('Next scene').inputValue()).toBe('Break');

  await choose('Type', 'stinger');
  await take();
  await pass(0.5);
  await reaches('0.5');
  const middle = async () => ({ data: pixelAt(await pixels(1, [33, 19]), 16, 9) });
  const isCovered = async () => maxDifference(await middle(), [255, 178, 84]) < 12;
  await eventually(isCovered).toBe(true);
  await choose('Next scene', 'Postcards');
  await choose('Type', 'swipe');
  await take();
  await pass(0.3);
  await reaches('0.3');
  await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
  expect(await isCovered()).toBe(true);
});
