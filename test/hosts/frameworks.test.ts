// The samples of docs/frameworks.md in the real React and Vue, on the installed package.
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { afterAll, beforeAll, describe, expect, inject, test } from 'vitest';
import { expectOnScreen, likeness, useBrowser, viteServer } from './browser.js';
import { ART } from './media.js';
import { tool } from './npm.js';

const root = join(inject('installed').app, 'frameworks');
const open = useBrowser();
let server;

beforeAll(async () => {
  // The sample's configuration takes its plugin from the checkout.
  mkdirSync(join(root, 'node_modules'));
  symlinkSync(resolve('node_modules/@vitejs'), join(root, 'node_modules/@vitejs'), 'junction');
  server = await viteServer(root, { cacheDir: '.vite', publicDir: '../site/public' });
});
afterAll(() => server?.close());

async function openPage() {
  const page = await open(server.resolvedUrls.local[0]);
  await page.waitForFunction(() => 'show' in window);
  return page;
}

describe.for(['React', 'Vue'])('%s', (framework) => {
  const show = (page, ...args) =>
    page.evaluate(([name, args]) => window.show[name](...args), [framework, args]);
  const plain = { src: '/media/still.mp4', intensity: 0 };

  test('a filtered video follows its props, draws on after a second, and leaves nothing behind', async () => {
    const page = await openPage();
    const stats = () => page.evaluate(() => window.sharedContext().stats);
    await show(page, 'TintedVideo', plain);
    await expectOnScreen(page, 'canvas', ART);
    await page.waitForTimeout(1000);
    const { draws } = await stats();
    await expect.poll(async () => (await stats()).draws, { timeout: 120_000 }).toBeGreaterThan(draws);

    await show(page, 'TintedVideo', { ...plain, intensity: 1 });
    await expect.poll(() => likeness(page, 'canvas', ART), { timeout: 120_000 }).toBeLessThan(28);
    await show(page, 'TintedVideo', { src: '/media/still.mp4?again', intensity: 0 });
    await expectOnScreen(page, 'canvas', ART);

    await show(page, 'TintedVideo', { src: '/media/h265.mp4', intensity: 0 });
    await expect.poll(() => page.workers().length, { timeout: 120_000 }).toBe(1);
    await show(page);
    await expect.poll(() => page.workers().length, { timeout: 120_000 }).toBe(0);
  });

  test('unmounting at any moment of a load is clean, again and again', async () => {
    const page = await openPage();
    for (const delay of [0, 0, 1, 2, 5, 10, 20, 50, 100, 200]) {
      await page.evaluate(
        async ([name, delay]) => {
          window.show[name]('TintedVideo', { src: '/media/h265.mp4', intensity: 0 });
          await new Promise((resolve) => setTimeout(resolve, delay));
          window.show[name]();
        },
        [framework, delay],
      );
    }
    await show(page, 'TintedVideo', plain);
    await expectOnScreen(page, 'canvas', ART);
    await expect.poll(() => page.workers().length, { timeout: 120_000 }).toBe(0);
  });

  test('<alpha-video> plays, both before and after it is defined', async () => {
    const page = await openPage();
    for (let turn = 0; turn < 2; turn++) {
      await show(page, 'Badge', { src: plain.src });
      await expectOnScreen(page, 'alpha-video', ART);
      const state = await page.$eval('alpha-video', ({ paused, loop, muted }) => ({ paused, loop, muted }));
      expect(state).toEqual({ paused: false, loop: true, muted: true });
      await show(page);
    }
  });

  test('the components render on a server', async () => {
    const { render } = await server.ssrLoadModule('/server.js');
    expect(await render[framework]('TintedVideo', plain)).toMatch(/^<canvas/);
    expect(await render[framework]('Badge', { src: plain.src })).toMatch(/^<alpha-video src="\/media/);
  });
});

test("StrictMode's second mount draws on the canvas whose context the first disposed of", async () => {
  const page = await openPage();
  await page.evaluate(() => window.show.React('GiftLayer'));
  expect(await page.evaluate(() => [window.gifts.subscriptions, window.gifts.listeners.size])).toEqual([
    2, 1,
  ]);
  // A context that had been given up would be lost by now.
  await page.waitForTimeout(1000);
  await page.evaluate(() => window.gifts.listeners.forEach((listener) => listener('/media/h265.mp4')));
  await expectOnScreen(page, 'canvas', ART);
});

test("every public class does in Vue's reactive() just what it does outside", async () => {
  const page = await openPage();
  const outside = await page.evaluate(() => window.useEveryClass(false));
  expect(outside.results).toMatchObject({ gift: true, stream: 'live', error: 'DECODE_FAILED' });
  expect(await page.evaluate(() => window.useEveryClass(true))).toEqual({
    ...outside,
    // These need their engines, and are nodes like the rest.
    unused: ['PixiSink', 'PixiSource', 'ThreeSink', 'ThreeSource'],
    wrapped: [],
  });
});

test("the samples' types check", async () => {
  const compilerOptions = {
    strict: true,
    noEmit: true,
    module: 'preserve',
    target: 'es2022',
    jsx: 'react-jsx',
  };
  writeFileSync(
    join(root, 'tsconfig.json'),
    JSON.stringify({ compilerOptions, include: ['*.tsx', '*.vue'] }),
  );
  expect(await tool(root, 'vue-tsc')).toBe('');
});
