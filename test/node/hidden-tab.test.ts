import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { createServer } from 'vite';
import { expect, onTestFinished, test } from 'vitest';
import { alias } from '../../scripts/aliases.mjs';
import { launchOptions } from '../../scripts/chromium.mjs';
import { scratchFolder } from '../support/written.js';

// Playwright keeps every page visible and unthrottled, so this Chromium runs with nothing attached.
test('case 29: in a tab that is really hidden, a stream and a recording keep every frame of the camera', async () => {
  let report;
  const reported = new Promise((resolve) => (report = resolve));
  const server = await createServer({
    configFile: false,
    cacheDir: '.cache/hidden-tab',
    logLevel: 'error',
    resolve: { alias },
    optimizeDeps: { noDiscovery: true, include: ['eventemitter3', 'gl-matrix', 'json5', 'mediabunny'] },
    server: { host: '127.0.0.1', watch: null, ws: false },
    plugins: [
      {
        name: 'report',
        configureServer: ({ middlewares }) =>
          void middlewares.use('/report', async (request, response) => {
            report(JSON.parse(await text(request)));
            response.end();
          }),
      },
    ],
  });
  await server.listen();
  const { executablePath, args } = launchOptions();
  const flags = [
    '--headless',
    '--no-sandbox',
    '--disable-popup-blocking',
    `--user-data-dir=${scratchFolder()}`,
  ];
  const page = `${server.resolvedUrls.local[0]}test/support/hidden-tab.html`;
  const browser = spawn(executablePath, [...args, ...flags, page], { stdio: 'ignore' });
  onTestFinished(() => Promise.all([once(browser, 'exit'), browser.kill(), server.close()]));

  const { filmed, streamed, recorded, processed, timers, ...rest } = await reported;
  expect(rest).toEqual({ hidden: true, animationFrames: 0 });
  expect(timers).toBeLessThan(filmed / 2);
  expect(Math.min(streamed, recorded)).toBeGreaterThanOrEqual(0.9 * filmed);
  // A processor skips frames on a busy machine. One that waited for a timer would send no more than those fire.
  expect(processed).toBeGreaterThan(timers);
});
