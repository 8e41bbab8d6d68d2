import { chromium } from 'playwright';
import sharp from 'sharp';
import { createServer, preview } from 'vite';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { launchOptions } from '../../scripts/chromium.mjs';
import { psnr } from '../support/compare.js';
import { paint, pixelAt } from '../support/images.js';

/** A made-up name for this machine, which browsers do not trust as they do `localhost`. */
export const INSECURE_HOST = 'framepipe.test';

const LOCAL = { host: '127.0.0.1', port: 0 };

/** Starts a browser for one test file, and gives the function that opens a page. A test fails if its page throws. */
export function useBrowser() {
  let browser;
  beforeAll(async () => {
    const options = launchOptions();
    options.args.push(`--host-resolver-rules=MAP ${INSECURE_HOST} 127.0.0.1`, '--no-proxy-server');
    browser = await chromium.launch(options);
  });
  afterAll(() => browser?.close());

  return async function open(url) {
    const page = await browser.newPage({ viewport: { width: 320, height: 240 } });
    page.setDefaultTimeout(300_000);
    const seen = { errors: [], violations: [], workers: [] };
    page.on('pageerror', ({ message }) => seen.errors.push(message));
    page.on('console', (message) => {
      if (/^FramepipeError|^Warning|\[Vue warn]/.test(message.text())) seen.errors.push(message.text());
    });
    page.on('worker', (worker) => seen.workers.push(new URL(worker.url()).protocol));
    await page.exposeFunction('noteViolation', (what) => void seen.violations.push(what));
    await page.addInitScript(() =>
      addEventListener('securitypolicyviolation', ({ effectiveDirective, blockedURI }) =>
        window.noteViolation(`${effectiveDirective} ${blockedURI}`),
      ),
    );
    onTestFinished(async () => {
      await page.close();
      expect(seen.errors).toEqual([]);
    });
    await page.goto(url);
    return Object.assign(page, { seen });
  };
}

/** Serves the files of a folder as they are, for one test, and gives its origin. */
export async function serveFolder(root, headers) {
  const options = { root, configFile: false, appType: 'mpa', logLevel: 'error', build: { outDir: '.' } };
  const server = await preview({ ...options, preview: { ...LOCAL, headers, allowedHosts: [INSECURE_HOST] } });
  onTestFinished(() => server.close());
  return server.resolvedUrls.local[0];
}

export async function viteServer(root, options) {
  const server = await createServer({
    root,
    logLevel: 'error',
    server: { ...LOCAL, watch: null },
    ...options,
  });
  return server.listen();
}

/** How near an element of a white page is to `art`, in dB, as the screen shows it. */
export async function likeness(page, selector, art) {
  const { x, y } = await page.locator(selector).boundingBox();
  const { width, height } = art;
  const shot = await page.screenshot({ clip: { x, y, width, height } });
  const overWhite = paint(width, height, (...at) => {
    const [red, green, blue, alpha] = pixelAt(art, ...at);
    return [red, green, blue].map((level) => 255 + ((level - 255) * alpha) / 255);
  });
  return psnr({ width, height, data: await sharp(shot).ensureAlpha().raw().toBuffer() }, overWhite);
}

export function expectOnScreen(page, selector, art) {
  return expect.poll(() => likeness(page, selector, art), { timeout: 120_000 }).toBeGreaterThan(36);
}
