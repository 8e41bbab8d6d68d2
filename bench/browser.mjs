import { availableParallelism } from 'node:os';
import { chromium } from 'playwright';
import { launchOptions } from '../scripts/chromium.mjs';
import { serve } from './server.mjs';

/** Serves bench/page.js. Isolation gives it a finer clock. */
export function serveJobs() {
  return serve({
    headers: { 'Cross-Origin-Opener-Policy': 'same-origin', 'Cross-Origin-Embedder-Policy': 'require-corp' },
  });
}

/** Calls `use` with a fresh page, once that has set `window.bench`. So nothing inherits another's contexts. */
export async function inFreshPage(browser, url, use, options) {
  const page = await browser.newPage(options);
  page.on('pageerror', (error) => console.error(error));
  await page.goto(url);
  await page.waitForFunction(() => window.bench);
  return use(page).finally(() => page.close());
}

/** Gives a function that starts counting the whole browser's CPU. Its result gives the milliseconds since. */
export async function cpuMeter(browser) {
  const system = await browser.newBrowserCDPSession();
  const processes = async () => (await system.send('SystemInfo.getProcessInfo')).processInfo;
  return async () => {
    const before = new Map((await processes()).map(({ id, cpuTime }) => [id, cpuTime]));
    return async () =>
      1e3 * (await processes()).reduce((sum, { id, cpuTime }) => sum + cpuTime - (before.get(id) ?? 0), 0);
  };
}

/** A sentence of Markdown that names the browser and its renderer. */
export async function describeMachine(browser) {
  const page = await browser.newPage();
  const driver = await page.evaluate(() => {
    const gl = new OffscreenCanvas(1, 1).getContext('webgl2');
    return gl.getParameter(gl.getExtension('WEBGL_debug_renderer_info').UNMASKED_RENDERER_WEBGL);
  });
  await page.close();
  const kind = /SwiftShader|llvmpipe|Software|Basic Render/i.test(driver)
    ? '**a software rasteriser**'
    : 'a GPU';
  return `Chromium ${browser.version()} on ${driver}, ${kind}, with ${availableParallelism()} cores.`;
}

/** Opens bench/page.js in Chromium. `call` runs one of its functions. */
export async function openBrowser(renderer, filters) {
  const server = await serveJobs();
  const browser = await chromium.launch(launchOptions(renderer));
  const url = `${server.url}?${new URLSearchParams({ filters })}`;
  const call = (name, ...args) =>
    inFreshPage(browser, url, (page) =>
      page.evaluate(([name, args]) => window.bench[name](...args), [name, args]),
    );
  return {
    call,
    jobs: await call('listJobs'),
    machine: await describeMachine(browser),
    close: () => browser.close().then(server.close),
  };
}
