// Plays nine 360p H.264 FLV streams as a wall, beside mpegts.js, and counts the whole browser's CPU.
// node bench/live.mjs [--renderer=swiftshader|gl|gpu] [--rounds=7] [--seconds=2] [--only=Framepipe]
// Another wall: [--columns=3] [--size=640x360] [--kbps=600]
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { chromium } from 'playwright';
import { launchOptions } from '../scripts/chromium.mjs';
import { ffmpeg } from '../test/support/ffmpeg.js';
import { serveStream } from '../test/support/stream-servers.js';
import { flvPieces, tagsOf } from '../test/support/streams.js';
import { cpuMeter, describeMachine, inFreshPage } from './browser.mjs';
import { serve } from './server.mjs';
import { median } from './statistics.js';

const [RATE, SETTLING_SECONDS] = [25, 3];

const { values: options } = parseArgs({
  options: {
    renderer: { type: 'string', default: 'swiftshader' },
    rounds: { type: 'string', default: '7' },
    seconds: { type: 'string', default: '2' },
    only: { type: 'string' },
    columns: { type: 'string', default: '3' },
    size: { type: 'string', default: '640x360' },
    kbps: { type: 'string', default: '600' },
  },
});
const seconds = Number(options.seconds);
const tiles = Number(options.columns) ** 2;
const names = options.only
  ? [options.only]
  : ['Framepipe', 'mpegts.js', 'The floor, bare WebGL with luma alone'];
const epoch = () => performance.timeOrigin + performance.now();

const input = `-f lavfi -i testsrc2=s=${options.size}:r=${RATE}:d=${seconds + SETTLING_SECONDS + 5}`;
const output = `-c:v libx264 -preset veryfast -tune zerolatency -pix_fmt yuv420p -g ${2 * RATE} -b:v ${options.kbps}k -flvflags no_duration_filesize`;
const pieces = flvPieces(tagsOf(ffmpeg([`${input} ${output} out.flv`.split(' ')])));
pieces[0].bytes = Buffer.from(pieces[0].bytes).fill(1, 4, 5);

/** When each camera sent its time 0. Each has a port of its own, and their frames are spread evenly over a period. */
const starts = [];
const cameras = await Promise.all(
  Array.from({ length: tiles }, (_, index) =>
    serveStream((viewer) => {
      const period = 1e3 / RATE;
      const lead = (epoch() + (index * period) / tiles) % period;
      starts[index] = epoch() - lead;
      return viewer.play(pieces, { from: lead / 1e3 });
    }),
  ),
);
const urls = cameras.map(({ url }) => url);
const server = await serve({ folder: 'live' });
const browser = await chromium.launch(launchOptions(options.renderer));
const startCounting = await cpuMeter(browser);

async function measure(page, name) {
  const start = () => page.evaluate((args) => window.bench.start(...args), [name, urls]);
  // The first turn loads the player's code, and does not count.
  await start();
  const first = median(await start());
  await sleep(SETTLING_SECONDS * 1e3);
  const [cpuSince, from] = [await startCounting(), epoch()];
  await sleep(seconds * 1e3);
  const [cpu, to] = [await cpuSince(), epoch()];
  const delays = (await page.evaluate(() => window.bench.frames())).flatMap((frames, index) =>
    frames.filter(({ at }) => at > from && at < to).map(({ at, time }) => at - starts[index] - time * 1e3),
  );
  const sent = (tiles * RATE * (to - from)) / 1e3;
  return {
    delay: median(delays),
    cpu: cpu / delays.length,
    dropped: Math.max(0, 100 * (1 - delays.length / sent)),
    first,
  };
}

try {
  const runs = names.map(() => []);
  const viewport = { width: 1280, height: 720 };
  for (let round = 0; round < Number(options.rounds); round++) {
    for (const [index, name] of names.entries())
      runs[index].push(await inFreshPage(browser, server.url, (page) => measure(page, name), { viewport }));
  }
  console.log(
    `${await describeMachine(browser)}\n\nH.264 in FLV: ${tiles} × ${options.size.replace('x', '×')} at ${RATE} fps.\n`,
  );
  console.log('| Player | Sender to screen, ms | CPU ms a frame | Dropped, % | First frame, ms |');
  console.log('| --- | --: | --: | --: | --: |');
  for (const [index, name] of names.entries()) {
    const figures = ['delay', 'cpu', 'dropped', 'first'].map((key) =>
      median(runs[index].map((run) => run[key])),
    );
    console.log(`| ${name} | ${figures.map((figure) => figure.toFixed(1)).join(' | ')} |`);
  }
} finally {
  await browser.close();
  await server.close();
  for (const camera of cameras) camera.close();
}
