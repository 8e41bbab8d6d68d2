import { chromium } from 'playwright';
import sharp from 'sharp';
import { afterAll, beforeAll, expect, inject, onTestFinished } from 'vitest';
import { launchOptions } from '../../scripts/chromium.mjs';

/** Counts, in `calls`, what a page asks of WebGL and of the camera. */
function countCalls() {
  const contexts = new Set();
  window.calls = { contexts: 0, programs: 0, cameras: 0 };
  const spy = (prototype, name, note) => {
    const original = prototype[name];
    prototype[name] = function (...args) {
      note(this);
      return original.apply(this, args);
    };
  };
  spy(WebGL2RenderingContext.prototype, 'linkProgram', (gl) => {
    window.calls.programs++;
    window.calls.contexts = contexts.add(gl).size;
  });
  spy(MediaDevices.prototype, 'getUserMedia', () => window.calls.cameras++);
}

/**
 * Gives the function that opens a page of the site. A test fails if its page throws, writes to the console,
 * sends anything, or asks another origin for anything. `tolerated` matches the complaints that it expects.
 */
export function useSite() {
  let browser;
  beforeAll(async () => void (browser = await chromium.launch(launchOptions())));
  afterAll(() => browser?.close());

  return async function open(path, { tolerated = /(?!)/, ...options } = {}) {
    const site = inject('site');
    const page = await browser.newPage(options);
    page.setDefaultTimeout(120_000);
    const complaints = [];
    page.on('pageerror', (error) => complaints.push(error.message));
    page.on('console', (message) => message.type() === 'debug' || complaints.push(message.text()));
    page.on('request', (request) => {
      const isOurs = request.url().startsWith(site) || /^(blob|data):/.test(request.url());
      if (!isOurs || request.method() !== 'GET') complaints.push(`${request.method()} ${request.url()}`);
    });
    onTestFinished(async () => {
      await page.close();
      const unexpected = complaints.filter((complaint) => !tolerated.test(complaint));
      expect(unexpected, [...new Set(unexpected)].join('\n')).toEqual([]);
    });
    await page.addInitScript(countCalls);
    await page.goto(new URL(path, site).href);
    return page;
  };
}

export const callsOf = (page) => page.evaluate(() => window.calls);

export const eventually = (read) => expect.poll(read, { timeout: 120_000, interval: 100 });

/** An image as a PNG file for `setInputFiles` or `drop`. */
export async function pngFile(name, { data, ...size }) {
  const buffer = await sharp(data, { raw: { ...size, channels: 4 } })
    .png()
    .toBuffer();
  return { name, mimeType: 'image/png', buffer };
}

/** Lets go of a file over an element. */
export function drop(locator, { name, mimeType = '', buffer }) {
  return locator.evaluate(
    (element, [name, type, base64]) => {
      const dataTransfer = new DataTransfer();
      const bytes = Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0));
      dataTransfer.items.add(new File([bytes], name, { type }));
      element.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true, cancelable: true }));
    },
    [name, mimeType, Buffer.from(buffer).toString('base64')],
  );
}

/** The path of the file that clicking a button saves. */
export async function savedBy(button) {
  const [download] = await Promise.all([button.page().waitForEvent('download'), button.click()]);
  return download.path();
}

/** A canvas's pixels at a small size, with straight alpha. */
export async function pixelsOf(canvas, [width, height] = [32, 18]) {
  const data = await canvas.evaluate(
    (element, size) => {
      const pen = new OffscreenCanvas(...size).getContext('2d');
      pen.drawImage(element, 0, 0, ...size);
      return [...pen.getImageData(0, 0, ...size).data];
    },
    [width, height],
  );
  return { width, height, data };
}
