// The H.265 worker as the package ships it, in real Chromium.
import { once } from 'node:events';
import { createServer as createHttpServer } from 'node:http';
import { chromium } from 'playwright';
import { rollup } from 'rollup';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { launchOptions } from '../../scripts/chromium.mjs';
import { h265Worker, workerModules } from '../../scripts/h265-worker-plugin.mjs';
import { annexB } from '../support/clips.js';
import { ffmpeg } from '../support/ffmpeg.js';

let browser;
beforeAll(async () => void (browser = await chromium.launch(launchOptions())));
afterAll(() => browser?.close());

async function newPage() {
  const page = await browser.newPage();
  page.setDefaultTimeout(90_000);
  onTestFinished(() => page.close());
  return page;
}

describe('the built worker', () => {
  let files, picture;

  beforeAll(async () => {
    const bundle = await rollup({
      input: 'src/sources/h265/decoder-worker.ts',
      plugins: [h265Worker(), workerModules],
    });
    const { output } = await bundle.generate({ preserveModules: true, preserveModulesRoot: 'src' });
    files = new Map(output.map(({ fileName, code, source }) => [`/${fileName}`, code ?? source]));
    picture = [...ffmpeg([annexB('', { frames: 1 })])];
  });

  async function serve(headers) {
    const server = createHttpServer(({ url }, response) => {
      const type = url.endsWith('.js') ? 'text/javascript' : 'text/html';
      response.writeHead(200, { 'Content-Type': type, ...headers }).end(files.get(url));
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void server.close().closeAllConnections());
    return `http://127.0.0.1:${server.address().port}`;
  }

  /** The width of the decoded picture or the error's code, and where the last worker came from. */
  async function decodeOn(site, library) {
    const page = await newPage();
    const workers = [];
    page.on('worker', (worker) => workers.push(new URL(worker.url()).protocol));
    await page.goto(site);
    const outcome = await page.evaluate(`(async () => {
      const { DecoderWorker } = await import('${library}/sources/h265/decoder-worker.js');
      const worker = await DecoderWorker.start();
      const request = { bytes: Uint8Array.of(${picture}), restarts: true, isDue: true, timestamp: 0 };
      return (await worker.decode(0, request)).pictures[0].width;
    })().catch((error) => error.code)`);
    return [outcome, workers.at(-1)];
  }

  test('runs from its own file under a strict content security policy', async () => {
    const site = await serve({ 'Content-Security-Policy': "default-src 'self' 'wasm-unsafe-eval'" });
    expect(await decodeOn(site, site)).toEqual([136, 'http:']);
  });

  test('runs from a blob when the library is on another origin', async () => {
    expect(await decodeOn(await serve(), await serve({ 'Access-Control-Allow-Origin': '*' }))).toEqual([
      136,
      'blob:',
    ]);
  });

  test('is refused with a code where WebAssembly is forbidden', async () => {
    const site = await serve({ 'Content-Security-Policy': "default-src 'self'" });
    expect((await decodeOn(site, site))[0]).toBe('UNSUPPORTED');
  });

  test("carries the decoder's licence", () => {
    for (const file of ['worker.js', 'LICENSE-hevcjs.txt'])
      expect(files.get(`/sources/h265/${file}`)).toMatch(/MIT License/);
  });
});
