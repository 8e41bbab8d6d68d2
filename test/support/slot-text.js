// Checks of text in slots that run alike in Node and in the browser.
import { capture } from 'framepipe';
import { AlphaVideo } from 'framepipe/player';
import { expect } from 'vitest';
import { pixelAt } from './images.js';

export const [WIDTH, HEIGHT] = [160, 32];

/** The bounds of what is drawn, and the colours of its solid parts. */
function inkOf(image) {
  const ink = { left: Infinity, right: 0, top: Infinity, bottom: 0, colors: new Set() };
  for (let y = 0; y < image.height; y++) {
    for (let x = 0; x < image.width; x++) {
      const [red, green, blue, alpha] = pixelAt(image, x, y);
      if (!alpha) continue;
      [ink.left, ink.right] = [Math.min(ink.left, x), Math.max(ink.right, x + 1)];
      [ink.top, ink.bottom] = [Math.min(ink.top, y), Math.max(ink.bottom, y + 1)];
      if (alpha > 200) ink.colors.add([red, green, blue].join());
    }
  }
  return { ...ink, colors: [...ink.colors], height: ink.bottom - ink.top };
}

/** A function that fills a file's slot, and gives its ink. */
export async function writerOn(file, context) {
  const video = await AlphaVideo.open(file, { context });
  return async (slot) => {
    await video.setSlots({ slot });
    expect([...video.slotErrors]).toEqual([]);
    return inkOf(await capture(video));
  };
}

/** For a slot of red text. */
export async function expectTextFits(write) {
  const short = await write('HHH');
  expect(short.colors).toEqual(['255,0,0']);
  expect(Math.abs(short.left + short.right - WIDTH)).toBeLessThanOrEqual(2);
  expect(Math.abs(short.top + short.bottom - HEIGHT)).toBeLessThanOrEqual(4);
  const long = await write('H'.repeat(20));
  expect(long.height).toBeLessThan(short.height * 0.7);
  expect(long.right - long.left).toBeGreaterThan(WIDTH - 6);
  expect((await write('H'.repeat(60))).height).toBeGreaterThanOrEqual(long.height - 1);
  expect((await write({ text: 'HHH', color: 'blue', fontSize: 10 })).height).toBeLessThan(short.height / 2);

  for (const name of ['x'.repeat(200), 'y'.repeat(1e6), 'مرحبا بالعالم', 'two\nlines', 42])
    expect((await write(name)).height).toBeGreaterThan(0);
  for (const nothing of ['', ' ', { text: '' }, null]) expect((await write(nothing)).bottom).toBe(0);
}
