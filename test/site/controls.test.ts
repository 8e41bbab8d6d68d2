// The playground's controls that are more than a slider.
import { expect, test } from 'vitest';
import { CALM, COLOR, handsOn, INVERSE } from './playground.js';
import { callsOf, eventually, useSite } from './site.js';

const open = useSite();
const start = async () => handsOn(await open('demos/playground.html', CALM));

/** Drags between two places in an element, given as shares of its size. */
async function dragIn(locator, from, to) {
  const { mouse } = locator.page();
  const { x, y, width, height } = await locator.boundingBox();
  await mouse.move(x + from[0] * width, y + from[1] * height);
  await mouse.down();
  await mouse.move(x + to[0] * width, y + to[1] * height, { steps: 4 });
  await mouse.up();
}

test('curves come from an .acv, and are edited by pointer and by keyboard', async () => {
  const { page, button, drop, shows, titles } = await (await start()).startFlat();
  /** One curve, whose points are each an output and then an input. */
  const acv = (...levels) => ({
    name: 'curve.acv',
    buffer: [4, 1, levels.length / 2, ...levels].flatMap((word) => [0, word]),
  });
  const points = () => page.locator('.knot').evaluateAll((all) => all.map(({ ariaLabel }) => ariaLabel));
  await drop(acv(255, 0, 0, 255));
  await shows(INVERSE);
  expect(await points()).toEqual(['Point 1: 0 to 255', 'Point 2: 255 to 0']);
  await drop(acv(0, 0, 255, 255));
  await shows(COLOR);
  expect(await titles()).toEqual(['flat.png', 'toneCurve']);

  const { programs } = await callsOf(page);
  await button('Red').click();
  await dragIn(page.getByRole('group', { name: 'Red curve' }), [0.5, 0.5], [200 / 255, 1 - 60 / 255]);
  await shows([60, 100, 40]);
  await button('Undo').click();
  await shows(COLOR);

  await button('Green').press('Enter');
  await button('Add a point').press('Enter');
  const keys = [
    'Shift+ArrowLeft',
    'Shift+ArrowLeft',
    'Shift+ArrowLeft',
    'ArrowRight',
    'ArrowRight',
    'Shift+ArrowUp',
  ];
  for (const key of keys) await page.keyboard.press(key);
  expect(await points()).toEqual(['Point 1: 0 to 0', 'Point 2: 100 to 138', 'Point 3: 255 to 255']);
  await shows([200, 138, 40]);
  // The second finds only two points, and leaves them.
  for (const key of ['Delete', 'Delete']) await page.keyboard.press(key);
  await shows(COLOR);
  expect(await points()).toHaveLength(2);
  expect(await callsOf(page)).toMatchObject({ programs });
});

test("a filter's centre is dragged on the picture, as one step", async () => {
  const { page, output, add, button, shows } = await (await start()).startFlat();
  await add('vignette');
  await shows(COLOR);
  await dragIn(output, [0.5, 0.5], [1.1, -0.02]);
  const at = (axis) => page.getByRole('slider', { name: `Vignette center ${axis}` }).inputValue();
  await eventually(() => Promise.all([at('x'), at('y')])).toEqual(['1', '0']);
  await shows([0, 0, 0], output, 20);
  await button('Undo').click();
  await shows(COLOR);
});

test("alphaMask's two rects are set and reset together", async () => {
  const { page, add, button, shows } = await (await start()).startFlat();
  await add('alphaMask');
  const widthOf = (rect) => page.getByRole('spinbutton', { name: `${rect} rect width` });
  await widthOf('Color').fill('20');
  await widthOf('Color').blur();
  await eventually(() => widthOf('Alpha').inputValue()).toBe('20');
  await shows([...COLOR.map((level) => (level * 255) / COLOR[0]), COLOR[0]]);
  await button('Reset Alpha rect').click();
  await eventually(() => widthOf('Color').inputValue()).toBe('');
});
