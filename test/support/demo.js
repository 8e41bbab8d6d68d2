import { chromium } from 'playwright';
import { createServer } from 'vite';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { launchOptions } from '../../scripts/chromium.mjs';

/**
 * Serves the demo for one test file, and gives the function that opens a page of it. A test fails if its page
 * throws. `name` keeps the files' caches apart, since they run at the same time.
 */
export function serveDemo(name) {
  let server, browser;
  beforeAll(async () => {
    const options = {
      cacheDir: `../.cache/${name}`,
      logLevel: 'error',
      server: { host: '127.0.0.1', watch: null },
    };
    server = await (await createServer(options)).listen();
    browser = await chromium.launch(launchOptions());
  });
  afterAll(() => Promise.all([browser?.close(), server?.close()]));

  return async function open(path, options) {
    const page = await browser.newPage(options);
    page.setDefaultTimeout(90_000);
    const errors = [];
    page.on('pageerror', (error) => errors.push(error.message));
    onTestFinished(async () => {
      await page.close();
      expect(errors).toEqual([]);
    });
    await page.goto(server.resolvedUrls.local[0] + path);
    return page;
  };
}
