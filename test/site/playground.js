// A user's hands on the playground.
import { expect } from 'vitest';
import { maxDifference } from '../support/compare.js';
import { flat, pixelAt } from '../support/images.js';
import { drop, eventually, pixelsOf, pngFile } from './site.js';

export const COLOR = [200, 100, 40];
export const INVERSE = COLOR.map((level) => 255 - level);

/** With reduced motion the clips start paused, which spares a software renderer. */
export const CALM = { reducedMotion: 'reduce', viewport: { width: 1100, height: 700 } };

export const mp4File = (name, buffer) => ({ name, mimeType: 'video/mp4', buffer });

/** The browser's encoder leaves single pixels of so small a frame well off, but not their mean. */
export function meanOf({ width, height, data }) {
  const sumOf = (channel) => data.reduce((sum, level, index) => sum + (index % 4 === channel ? level : 0), 0);
  return { data: [0, 1, 2].map((channel) => sumOf(channel) / (width * height)) };
}

export function handsOn(page) {
  const output = page.getByRole('img', { name: 'The output' });
  const card = (title) => page.getByRole('group', { name: title, exact: true });
  const button = (name) => page.getByRole('button', { name, exact: true });
  const hands = {
    page,
    output,
    card,
    button,
    titles: () => page.locator('.card .title').allTextContents(),
    drop: (file) => drop(page.getByRole('region', { name: 'Preview' }), file),
    /** Waits until the middle of a canvas has a colour. */
    shows: (color, canvas = output, tolerance = 2) =>
      eventually(async () =>
        maxDifference({ data: pixelAt(await pixelsOf(canvas), 16, 9) }, color),
      ).toBeLessThanOrEqual(tolerance),
    /** Waits until the output has a colour at each of some places, of 32 across and 18 down. */
    showsAt: (places, tolerance = 4, canvas = output) =>
      eventually(async () => {
        const pixels = await pixelsOf(canvas);
        return places.filter(
          ([x, y, color]) => maxDifference({ data: pixelAt(pixels, x, y) }, color) > tolerance,
        );
      }).toEqual([]),
    async add(filter, placement = 'After') {
      await page.getByLabel('Where a filter goes').selectOption(placement);
      await page.getByRole('searchbox').fill(filter);
      await button(`Add ${filter}`).click();
      await card(filter).waitFor();
    },
    async remove(title) {
      await card(title).press('Delete');
      await card(title).waitFor({ state: 'detached' });
    },
    /** Leaves a graph of one picture of `COLOR`, called flat.png. */
    async startFlat() {
      // An empty gallery spares a software renderer its tiles.
      await page.getByRole('searchbox').fill('no such filter');
      await button('New').click();
      await card('Lake, still').waitFor();
      await hands.drop(await pngFile('flat.png', flat(64, 36, COLOR)));
      await hands.shows(COLOR);
      return hands;
    },
    async chooseExport(format) {
      await button('Export').click();
      await page.getByLabel('Format').selectOption(format);
    },
    /** Drops two frames of NV12, limited-range white and then black, and confirms what their name says. */
    async dropRaw() {
      const frame = (luma) => [...Array(16 * 8).fill(luma), ...Array(64).fill(128)];
      const file = { name: 'clip_16x8_nv12.yuv', buffer: Buffer.from([...frame(235), ...frame(16)]) };
      await hands.drop(file);
      expect(await page.getByRole('dialog').getByLabel('Format').inputValue()).toBe('NV12');
      await page.getByRole('dialog').getByRole('button', { name: 'Open' }).click();
      await card(file.name).waitFor();
      return file;
    },
    async textOf(dialog) {
      await button(dialog).click();
      const text = await page.locator('dialog pre').textContent();
      await page.keyboard.press('Escape');
      return text;
    },
    async typeShader(glsl) {
      await page.getByRole('textbox', { name: 'GLSL' }).press('ControlOrMeta+a');
      await page.keyboard.insertText(glsl);
    },
  };
  return hands;
}
