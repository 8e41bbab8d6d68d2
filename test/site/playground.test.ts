import sharp from 'sharp';
import { expect, test } from 'vitest';
import { maxDifference } from '../support/compare.js';
import { ffmpeg } from '../support/ffmpeg.js';
import { giftMaker } from '../support/gifts.js';
import { flat, pixelAt } from '../support/images.js';
import { CALM, COLOR, handsOn, INVERSE, mp4File } from './playground.js';
import { callsOf, drop, eventually, pixelsOf, pngFile, useSite } from './site.js';

const open = useSite();
const start = async (options) => handsOn(await open('demos/playground.html', { ...CALM, ...options }));
const { encode, plain } = giftMaker(ffmpeg);

test('it opens on a gift playing over moving video', async () => {
  const { output, card } = await start({ reducedMotion: 'no-preference' });
  for (const canvas of [output, card('Lake').locator('canvas.drawn'), card('Star').locator('canvas.drawn')]) {
    await eventually(async () => pixelAt(await pixelsOf(canvas), 16, 9)[3]).toBe(255);
    const first = await pixelsOf(canvas);
    await eventually(async () => maxDifference(await pixelsOf(canvas), first)).toBeGreaterThan(20);
  }
});

// Paused from the start: after a click on Pause, one more frame may yet be drawn.
test('that takes one draw, and fusion can be switched off', async () => {
  const { page, output } = await start();
  const passes = page.getByRole('list', { name: 'Passes' }).getByRole('listitem');
  await eventually(() => passes.allTextContents()).toEqual([
    expect.stringMatching(/Lake \+ Star \+ normalBlend \+ hsb.*1 draw to a \d+×\d+ canvas/),
  ]);

  const goldOf = ([red, , blue]) => red - blue;
  await eventually(async () => goldOf(pixelAt(await pixelsOf(output), 16, 9))).toBeGreaterThan(80);
  const fused = await pixelsOf(output);
  await page.getByRole('switch', { name: 'Fusion' }).uncheck();
  await eventually(() => passes.count()).toBe(4);
  expect(await passes.nth(1).textContent()).toMatch(/normalBlend.*960×540 framebuffer\. Fusion is off/);
  expect(maxDifference(await pixelsOf(output), fused)).toBeLessThanOrEqual(8);

  await page.getByText(/^ ?Cache:/).click();
  const rows = page.getByRole('table', { name: 'Framebuffers' }).getByRole('row');
  await rows
    .filter({ hasText: /960×540\s*r8\s*upload\s*1/ })
    .first()
    .waitFor();
  await rows
    .filter({ hasText: /960×540\s*rgba8\s*draw/ })
    .first()
    .waitFor();
  await page
    .locator('dt:text("Frame, ms") + dd')
    .getByText(/\d\.\d/)
    .waitFor();
});

test('a dropped picture, a slider that compiles nothing, undo, and before and after', async () => {
  const { page, button, add, shows, card, titles } = await (await start()).startFlat();
  await add('brightness');
  await shows(COLOR.map((level) => level + 51));
  await shows(
    COLOR.map((level) => level + 51),
    card('brightness').locator('canvas'),
  );
  await shows([255, 202, 142], button('Add brightness').locator('canvas'));

  const { programs } = await callsOf(page);
  const slider = page.getByRole('slider', { name: 'Brightness' });
  const { x, y, width, height } = await slider.boundingBox();
  await page.mouse.move(x + 0.6 * width, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + 0.4 * width, y + height / 2, { steps: 12 });
  await page.mouse.up();
  const shift = 255 * Number(await slider.inputValue());
  const darker = COLOR.map((level) => Math.max(0, level + shift));
  expect(shift).toBeLessThan(-25);
  await shows(darker);
  await shows(darker, card('brightness').locator('canvas'));
  await shows(
    darker.map((level) => level + 51),
    button('Add brightness').locator('canvas'),
  );
  expect(await callsOf(page)).toMatchObject({ programs, contexts: 1 });

  await button('Compare').click();
  await page.getByRole('slider', { name: 'Before and after' }).fill('30');
  await shows(COLOR, page.locator('canvas.before'));
  const { data, info } = await sharp(await page.locator('.frame').screenshot())
    .ensureAlpha()
    .raw()
    .toBuffer({ resolveWithObject: true });
  const at = (share) => ({
    data: pixelAt({ ...info, data }, Math.round(share * info.width), info.height - 20),
  });
  expect([maxDifference(at(0.25), COLOR) <= 2, maxDifference(at(0.35), darker) <= 2]).toEqual([true, true]);

  // The whole drag is one step.
  await button('Undo').click();
  await shows(COLOR.map((level) => level + 51));
  await page.keyboard.press('ControlOrMeta+z');
  await eventually(titles).toEqual(['flat.png']);
  await page.keyboard.press('ControlOrMeta+z');
  await eventually(titles).toEqual(['Lake, still']);
  for (let step = 0; step < 3; step++) await page.keyboard.press('ControlOrMeta+Shift+z');
  await shows(darker);
});

test('a branch is built with the mouse, refuses a cycle, and is cut by keyboard', async () => {
  const { page, card, add, shows, remove } = await (await start()).startFlat();
  async function wire(from, to) {
    // Waits for the view to stop moving.
    await from.locator('.source').hover();
    await page.mouse.down();
    await to.hover();
    await page.mouse.up();
  }
  await add('darkenBlend');
  await card('flat.png').click();
  await add('colorInvert', 'Branch from');
  await shows(INVERSE);
  await remove('Gradient');
  await wire(card('colorInvert'), card('darkenBlend').locator('.target').nth(1));
  await wire(card('darkenBlend'), page.locator('.screen .target'));
  await shows([55, 100, 40]);
  await shows(INVERSE, card('colorInvert').locator('canvas'));

  await wire(card('darkenBlend'), card('colorInvert').locator('.target'));
  await page.getByRole('alert').getByText('cycle').waitFor();
  await shows([55, 100, 40]);

  await page.getByRole('group', { name: 'Wire from colorInvert' }).press('Delete');
  await page.getByText('Connect every input of darkenBlend').waitFor();
  await card('darkenBlend').press('Enter');
  await page.getByLabel('Input 2').selectOption('flat.png');
  await shows(COLOR);
});

test("a shader goes live, and an error is marked on the user's line while the picture stays", async () => {
  const { page, button, drop, shows, typeShader } = await (await start()).startFlat();
  await button('GLSL').click();
  await typeShader('return image.bgra;');
  await shows(COLOR.toReversed());
  await typeShader('// <b>a comment</b>\nvec4 pixel = image;\npixel.r = nothing;\nreturn pixel;');
  await page
    .getByRole('status')
    .getByText(/Line 3: .*nothing/)
    .waitFor();
  expect(await page.locator('.cm-line:has(.cm-lintRange-error)').allTextContents()).toEqual([
    'pixel.r = nothing;',
  ]);
  await shows(COLOR.toReversed());
  await drop({ name: 'odd.pdf', buffer: '' });
  await page.getByRole('alert').waitFor();
  await typeShader('return vec4(image(uv).rgb * amount, 1.0);');
  await shows([100, 50, 20]);
  await page.getByRole('alert').waitFor({ state: 'detached' });
  await button('Undo').click();
  await shows(COLOR.toReversed());
  await eventually(() => page.getByRole('textbox', { name: 'GLSL' }).textContent()).toBe(
    'return image.bgra;',
  );
});

test('a brace or a return that is amiss is marked on its line, and such text outlives a click elsewhere', async () => {
  const { page, button, card, shows, typeShader } = await (await start()).startFlat();
  const says = (words) => page.getByRole('status').getByText(words).waitFor();
  await button('GLSL').click();
  await typeShader('vec4 pixel = image;\npixel.r = 0.0;');
  await says(/^Line 2: .*return/);
  await typeShader('vec4 pixel = image;\n}\nreturn pixel;');
  await says(/^Line 2: (?!.*fp_).*\}/);
  await typeShader('vec4 pixel = image;\nif (uv.x < 2.0) {\n  pixel = pixel.bgra;\nreturn pixel;');
  await says(/^Line 2: .*never closed/);
  await card('flat.png').click();
  await card('custom1').click();
  await says(/^Line 2: .*never closed/);
  await page.getByRole('textbox', { name: 'GLSL' }).press('ControlOrMeta+End');
  await page.keyboard.insertText('} return pixel;');
  await card('flat.png').click();
  await shows(COLOR.toReversed());
});

test('a pasted Shadertoy shader, ISF file or GL Transition is known, runs, and gets its controls', async () => {
  const { page, button, shows, typeShader, titles, textOf } = await (await start()).startFlat();
  const says = (words) => page.getByRole('status').getByText(words).waitFor();
  await button('GLSL').click();
  await typeShader(
    'void mainImage(out vec4 c, in vec2 p) { c = texture(iChannel0, p / iResolution.xy).gbra; }',
  );
  await says('Compiled as Shadertoy');
  await shows([100, 40, 200]);

  await typeShader(
    'vec4 transition(vec2 uv) { return vec4(progress, getFromColor(uv).r, 0.0, getToColor(uv).a); }',
  );
  await says('Compiled as a GL Transition');
  await shows([128, 200, 0]);
  expect(await titles()).toContain('Balloons, still');
  expect(await textOf('Code')).toMatch(
    /import \{ fromGlTransition \} from 'framepipe\/shaders'.*progress: 0.5/s,
  );

  const header =
    '/*{ "INPUTS": [{ "NAME": "lane", "TYPE": "long", "VALUES": [0, 2], "LABELS": ["Red", "Blue"] }] }*/';
  await typeShader(`${header}\nvoid main() { gl_FragColor.a = gl_FragColor[lane] = 1.0; }`);
  await says('Compiled as ISF');
  await page.getByLabel('Lane').selectOption('Blue');
  await shows([0, 0, 255]);
  expect(await titles()).toEqual(['flat.png', 'custom1']);
  await typeShader(`\n${header.replace('long', 'audio')}`);
  await says(/^Line 2: lane has the TYPE audio/);
});

test('movies, gifts, LUTs and raw frames are known when dropped, and a camera is let go', async () => {
  const { page, output, button, card, shows, titles, remove, ...hands } = await (await start()).startFlat();
  await hands.drop(mp4File('movie.mp4', await encode(Array(3).fill(flat(64, 36, [40, 80, 160])))));
  await shows([40, 80, 160], output, 4);

  // It is square, so it is padded and not stretched.
  await hands.drop(mp4File('gift.mp4', await plain([128, 0, 0, 128])));
  await shows([148, 40, 80], output, 4);
  expect(maxDifference({ data: pixelAt(await pixelsOf(output), 2, 9) }, [40, 80, 160])).toBeLessThanOrEqual(
    4,
  );
  expect(await titles()).toEqual(['movie.mp4', 'gift.mp4', 'normalBlend', 'pad']);
  await remove('normalBlend');

  const corners = Array.from({ length: 8 }, (_, index) =>
    [1, 2, 4].map((bit) => Number(!(index & bit))).join(' '),
  );
  await hands.drop({ name: 'invert.cube', buffer: ['LUT_3D_SIZE 2', ...corners].join('\n') });
  await shows([215, 175, 95], output, 4);
  await remove('lut');

  await hands.dropRaw();
  await shows([255, 255, 255]);
  await page.getByLabel('Time').fill('0.04');
  await shows([0, 0, 0]);

  await drop(page.locator('.graph'), await pngFile('loose.png', flat(8, 8, [0, 0, 255])));
  await card('loose.png').waitFor();
  await shows([0, 0, 0]);
  await button('Show on the output').click();
  await shows([0, 0, 255]);

  await page.evaluate(() => {
    const { stop } = MediaStreamTrack.prototype;
    MediaStreamTrack.prototype.stop = function () {
      window.stopped = true;
      stop.call(this);
    };
  });
  await button('Replace with').click();
  await button('Camera').click();
  // The fake camera's ground is green.
  await eventually(async () => pixelAt(await pixelsOf(output), 30, 16).map((level) => level > 100)).toEqual([
    false,
    true,
    false,
    true,
  ]);
  await page.evaluate(() => (window.stopped = false));
  await button('Undo').click();
  await shows([0, 0, 255]);
  expect(await page.evaluate(() => window.stopped)).toBe(true);
});

test('a bad file gets a message that names it and the cause, and the graph stays', async () => {
  const { page, drop, shows, titles } = await (await start()).startFlat();
  const says = (pattern) => page.getByRole('alert').getByText(pattern).waitFor();
  for (const [name, mimeType, cause] of [
    ['<i>a.png', 'image/png', /<i>a\.png.*(picture|decode)/],
    ['b.mp4', 'video/mp4', /b\.mp4.*(movie|decode)/],
    ['c.cube', '', /c\.cube.*line 1/i],
    ['d.pdf', 'application/pdf', /d\.pdf.*not named as a picture/],
  ]) {
    await drop({ name, mimeType, buffer: 'not what it seems' });
    await says(cause);
  }
  await drop({ name: 'e_16x8.yuv', buffer: Array(200).fill(0) });
  await page.getByRole('dialog').getByRole('button', { name: 'Open' }).click();
  await says(/200 bytes are not a whole number of 16×8 I420 frames, which have 192/);
  await shows(COLOR);
  expect(await titles()).toEqual(['flat.png']);
});

test("at a phone's width every panel is within reach by keyboard, and nothing overflows", async () => {
  const { page, button, shows, card } = await start({
    viewport: { width: 360, height: 700 },
    colorScheme: 'dark',
  });
  await page.getByRole('searchbox').pressSequentially('solid');
  for (const key of ['Tab', 'Tab', 'Tab', 'ArrowRight', 'ArrowLeft', 'Enter']) await page.keyboard.press(key);
  await button('Adjust').press('Enter');
  await page.getByLabel('Color', { exact: true }).fill('#336699');
  await shows([51, 102, 153]);
  for (const tab of ['Filters', 'Adjust', 'Inspector', 'Graph']) {
    await button(tab).press('Enter');
    expect(await page.evaluate(() => document.documentElement.scrollWidth), tab).toBe(360);
    const sides = await page
      .locator('.playground :is(button, select):visible')
      .evaluateAll((all) => all.flatMap(({ offsetWidth, offsetHeight }) => [offsetWidth, offsetHeight]));
    expect(Math.min(...sides), tab).toBeGreaterThanOrEqual(44);
  }
  const { x, width } = await card('solidColorGenerator').boundingBox();
  expect([x > 0, x + width < 360]).toEqual([true, true]);

  await button('Filters').click();
  await page.getByRole('searchbox').fill('toneCurve');
  await page.keyboard.press('Enter');
  const plot = page.getByRole('group', { name: 'RGB curve' });
  await plot.scrollIntoViewIfNeeded();
  const isWhole = await plot.evaluate((element) => {
    const { left, top, bottom, width } = element.getBoundingClientRect();
    return [top + 1, bottom - 1].map((y) => element.contains(document.elementFromPoint(left + width / 2, y)));
  });
  expect(isWhole).toEqual([true, true]);
  expect(
    await page.locator('.side > .adjust').evaluate((panel) => panel.scrollHeight - panel.clientHeight),
  ).toBe(0);
});

test('after a lost context the picture, the thumbnails and the tiles come back', async () => {
  const { page, button, card, add, shows, dropRaw } = await (
    await start({ tolerated: /CONTEXT_LOST_WEBGL/ })
  ).startFlat();
  await page.evaluate(() => {
    const { bindFramebuffer } = WebGL2RenderingContext.prototype;
    WebGL2RenderingContext.prototype.bindFramebuffer = function (...args) {
      window.loser ??= this.getExtension('WEBGL_lose_context');
      bindFramebuffer.apply(this, args);
    };
  });
  const { name } = await dropRaw();
  // Frames that are pushed in quick succession are the ones that the context does not keep.
  await button('Play').click();
  await shows([0, 0, 0]);
  await button('Pause').click();
  await page.getByLabel('Time').fill('0.04');
  await page.getByLabel('Time').fill('0');
  await shows([255, 255, 255]);

  await page.evaluate(() => window.loser.loseContext());
  await page.getByText('Waiting for the GPU').waitFor();
  await add('rgb');
  // The browser is not asked to restore it, so the context makes itself a new one.
  await shows([255, 230, 153]);
  await shows([255, 255, 255], card(name).locator('canvas'));
  await shows([255, 207, 92], button('Add rgb').locator('canvas'));
  expect(await page.locator('.failure, [role=alert]').count()).toBe(0);
});

test('"Compiled" is said only of the text that the picture shows', async () => {
  const { page, button, shows, typeShader } = await (await start()).startFlat();
  const says = (words) => page.getByRole('status').getByText(words);
  await button('GLSL').click();
  await typeShader('return image.bgra;');
  await shows(COLOR.toReversed());
  const said = await says(/^\s*Compiled\s*$/).evaluateHandle((status) => {
    const texts = new Set();
    const changes = { subtree: true, childList: true, characterData: true };
    new MutationObserver(() => texts.add(status.textContent.trim())).observe(status, changes);
    return texts;
  });
  await typeShader('return nothing;');
  await says(/Line 1: /).waitFor();
  expect(await said.evaluate((texts) => [...texts])).toEqual([
    'Compiling…',
    expect.stringMatching(/^Line 1: /),
  ]);
  await shows(COLOR.toReversed());
});
