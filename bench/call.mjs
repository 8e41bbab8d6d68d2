// node bench/call.mjs [--runs=3] [--seconds=8] [--only=Framepipe] [--renderer=swiftshader]
// Background blur on a 720p camera, beside LiveKit's and Twilio's processors.
import { existsSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { chromium } from 'playwright';
import { launchOptions } from '../scripts/chromium.mjs';
import { serveModels } from '../scripts/serve-models.mjs';
import { ffmpeg } from '../test/support/ffmpeg.js';
import { cpuMeter, describeMachine, inFreshPage } from './browser.mjs';
import { serve } from './server.mjs';
import { median } from './statistics.js';

const { values: options } = parseArgs({
  options: {
    runs: { type: 'string', default: '3' },
    seconds: { type: 'string', default: '8' },
    only: { type: 'string', default: '' },
    renderer: { type: 'string', default: 'swiftshader' },
  },
});

/** Frames that go by before the clock starts, while shaders compile. */
const WARM_UP = 10;
const CAMERA = resolve('.cache/call-camera.y4m');

const server = await serve({ folder: 'call', plugins: [serveModels()] });
const launch = launchOptions(options.renderer);
const browser = await chromium.launch({
  ...launch,
  args: [...launch.args, `--use-file-for-fake-video-capture=${CAMERA}`],
});
const inPage = (use) => inFreshPage(browser, server.url, use);
const startMeter = await cpuMeter(browser);

async function measure(page, name) {
  const session = await page.context().newCDPSession(page);
  await session.send('Performance.enable');
  const pageTime = async () =>
    1e3 *
    (await session.send('Performance.getMetrics')).metrics.find((each) => each.name === 'ThreadTime').value;
  const counts = () => page.evaluate(() => window.bench.counts());
  await page.evaluate((name) => window.bench.start(name), name);
  while ((await counts()).sent < WARM_UP) await sleep(200);
  await sleep(1000);

  const [before, pageBefore, cpuSince] = await Promise.all([counts(), pageTime(), startMeter()]);
  await sleep(1e3 * Number(options.seconds));
  const [after, pageAfter, cpu] = await Promise.all([counts(), pageTime(), cpuSince()]);
  const grown = (key) => after[key] - before[key];
  return {
    rate: grown('sent') / grown('seconds'),
    cpu: cpu / grown('sent'),
    page: (pageAfter - pageBefore) / grown('sent'),
    passed: grown('framesOut') / grown('framesIn'),
    runs: grown('runs') / grown('seconds'),
  };
}

try {
  if (!existsSync(CAMERA)) {
    const jpegs = await inPage((page) => page.evaluate(() => window.bench.film()));
    const input = Buffer.concat(jpegs.map((jpeg) => Buffer.from(jpeg, 'base64')));
    const args = ['-f', 'mjpeg', '-framerate', '30', '-i', '-', '-pix_fmt', 'yuv420p', 'camera.y4m'];
    writeFileSync(CAMERA, ffmpeg([args], input));
  }
  const names = await inPage((page) => page.evaluate(() => window.bench.names));
  const results = new Map(names.filter((name) => name.includes(options.only)).map((name) => [name, []]));
  // Taking turns spreads any change in the machine's load over all.
  for (let turn = 0; turn < Number(options.runs); turn++) {
    for (const [name, runs] of results) runs.push(await inPage((page) => measure(page, name)));
  }
  console.log(
    `${await describeMachine(browser)} The median of ${options.runs} runs of ${options.seconds} s.\n`,
  );
  console.log(
    "| Contender | Frames a second | CPU for each, ms | Of that the page's thread, ms | Frames out for each in | Model runs a second |",
  );
  console.log('| --- | --: | --: | --: | --: | --: |');
  for (const [name, runs] of results) {
    const cell = (key, digits) => (runs[0][key] ? median(runs.map((run) => run[key])).toFixed(digits) : '');
    const cells = [cell('rate', 1), cell('cpu', 0), cell('page', 1), cell('passed', 2), cell('runs', 1)];
    console.log(`| ${name} | ${cells.join(' | ')} |`);
  }
} finally {
  await browser.close();
  await server.close();
}
