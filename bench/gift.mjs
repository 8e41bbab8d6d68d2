// Plays a 1440×1280 gift in real time, beside Tencent's web player, and counts the whole browser's CPU.
// node bench/gift.mjs [--renderer=swiftshader|gl|gpu] [--rounds=3] [--size=720x1280] [--clip=<MP4, alpha on the left>]
//   [--fps=30]: at a rate that every contender keeps up with, none pays for decoding frames that it never draws.
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { chromium } from 'playwright';
import { launchOptions } from '../scripts/chromium.mjs';
import { ffmpeg } from '../test/support/ffmpeg.js';
import { cpuMeter, describeMachine, inFreshPage } from './browser.mjs';
import { serve } from './server.mjs';
import { median } from './statistics.js';

const HEARTS = fileURLToPath(new URL('../docs/public/samples/room/hearts.mp4', import.meta.url));
const FRAMES = 150;
const STARTS = 3;
const MIN_PSNR = 34;
/** A middling mobile link: 4 Mbit/s, for a gift of 2.6. */
const SLOW_LINK = { offline: false, latency: 100, downloadThroughput: 5e5, uploadThroughput: 1e5 };

const { values: options } = parseArgs({
  options: {
    renderer: { type: 'string', default: 'swiftshader' },
    rounds: { type: 'string', default: '3' },
    size: { type: 'string', default: '720x1280' },
    fps: { type: 'string', default: '30' },
    clip: { type: 'string', default: HEARTS },
  },
});

const CONTENDERS = [
  ['Framepipe', "on the context's own canvas", {}],
  ['Framepipe', 'from a context that is shared', { shared: true }],
  ['video-animation-player', 'as it comes', {}],
  ['video-animation-player', 'with `accurate`', { accurate: true }],
  ['The floor', 'the bare decoder and one copy', {}],
];

const fps = Number(options.fps);
const input = [
  '-i',
  resolve(options.clip),
  '-vf',
  `scale=1440:1280,fps=30,setpts=N/${fps}/TB`,
  '-r',
  String(fps),
  '-frames:v',
  String(FRAMES),
  '-an',
];
const output = ['-preset', 'veryfast', '-bf', '0', '-b:v', '2600k', '-movflags', 'faststart', 'out.mp4'];
const files = { 'gift.mp4': ffmpeg([[...input, ...output]]), 'art.mp4': readFileSync(HEARTS) };
const server = await serve({ folder: 'gift', files });
const rects = { aFrame: [0, 0, 720, 1280], rgbFrame: [720, 0, 720, 1280] };
const metadata = {
  info: { v: 2, f: FRAMES, w: 720, h: 1280, fps, videoW: 1440, videoH: 1280, ...rects },
};
const browser = await chromium.launch(launchOptions(options.renderer));
const startCounting = await cpuMeter(browser);
const size = options.size.split('x').map(Number);

const inPage = (use) =>
  inFreshPage(browser, server.url, use, { viewport: { width: size[0], height: size[1] } });

async function measure(page, name, settings) {
  const gift = { url: '/files/gift.mp4', metadata, size, ...settings };
  await page.evaluate((url) => window.bench.demux(url), gift.url);
  const starts = [];
  // The first turn loads the player's code, and does not count.
  while (starts.length <= STARTS)
    starts.push(await page.evaluate((args) => window.bench.timeFirstFrames(...args), [name, gift]));
  const cpuSince = await startCounting();
  const frames = await page.evaluate((gift) => window.bench.countFrames(gift), gift);
  const cpu = await cpuSince();
  const [cold, warm] = [0, 1].map((at) => median(starts.slice(1).map((times) => times[at])));
  return { frames, cpu: cpu / frames, warm, cold };
}

/** Milliseconds to the first frame, with a player that is warm. */
async function startOnSlowLink(page, name) {
  const gift = { url: '/files/gift.mp4', metadata, size };
  const time = () => page.evaluate((args) => window.bench.timeFirstFrames(...args), [name, gift]);
  await time();
  const network = await page.context().newCDPSession(page);
  await network.send('Network.enable');
  await network.send('Network.emulateNetworkConditions', SLOW_LINK);
  const starts = [];
  while (starts.length < STARTS) starts.push((await time())[1]);
  return median(starts);
}

try {
  const runs = CONTENDERS.map(() => []);
  for (let round = 0; round < Number(options.rounds); round++) {
    for (const [index, [name, , settings]] of CONTENDERS.entries())
      runs[index].push(await inPage((page) => measure(page, name, settings)));
  }
  const figure = (index, key) => median(runs[index].map((run) => run[key]));
  const beside = (index, key) =>
    `${figure(index, key).toFixed(1)} (${(figure(index, key) / figure(0, key)).toFixed(2)}×)`;
  console.log(`${await describeMachine(browser)}\n`);
  console.log(`### A 1440×1280 gift at ${fps} fps, shown at ${size.join('×')}\n`);
  console.log(
    `| Contender | Frames of ${FRAMES} | CPU ms a frame | First frame, ms | The same with a new player |`,
  );
  console.log('| --- | --: | --: | --: | --: |');
  for (const [index, [name, how]] of CONTENDERS.entries()) {
    const times = ['cpu', 'warm', 'cold'].map((key) => beside(index, key));
    console.log(`| ${name}, ${how} | ${figure(index, 'frames')} | ${times.join(' | ')} |`);
  }

  console.log('\nOn a link of 4 Mbit/s with 100 ms of latency, a gift that was not preloaded:\n');
  console.log('| Contender | First frame, ms |\n| --- | --: |');
  for (const name of ['Framepipe', 'A `<video>`', 'video-animation-player'])
    console.log(`| ${name} | ${(await inPage((page) => startOnSlowLink(page, name))).toFixed(0)} |`);

  console.log();
  for (const format of ['vap', 'side-by-side']) {
    const quality = await inPage((page) =>
      page.evaluate((format) => window.bench.checkPacked('/files/art.mp4', format), format),
    );
    console.log(
      `- video-animation-player plays the packer's ${format} file at ${quality.toFixed(1)} dB${quality < MIN_PSNR ? ', WRONG' : ''}.`,
    );
    if (!(quality >= MIN_PSNR)) process.exitCode = 1;
  }

  console.log('\nThe rim of a half-size mask darkens white, at 255, to these levels:\n');
  console.log('| Shown at | Framepipe | video-animation-player |\n| --: | --: | --: |');
  for (const scale of [0.5, 1, 3]) {
    const [ours, theirs] = await inPage((page) =>
      page.evaluate((scale) => window.bench.compareRims(scale), scale),
    );
    console.log(`| ${scale}× | ${ours} | ${theirs} |`);
  }
} finally {
  await browser.close();
  await server.close();
}
