// node bench/edit.mjs [--runs=3] [--renderer=swiftshader] [--gpu-canvas]   A 1080p edit, beside WebAV and Diffusion Studio.
import { parseArgs } from 'node:util';
import { chromium } from 'playwright';
import { launchOptions } from '../scripts/chromium.mjs';
import { ffmpeg } from '../test/support/ffmpeg.js';
import { describeMachine, inFreshPage } from './browser.mjs';
import { serve } from './server.mjs';
import { median } from './statistics.js';

const { values: options } = parseArgs({
  options: {
    runs: { type: 'string', default: '3' },
    renderer: { type: 'string', default: 'swiftshader' },
    'gpu-canvas': { type: 'boolean', default: false },
  },
});

/** The peers draw on a 2D canvas, which without a GPU is fastest with these. */
const SOFTWARE_CANVAS = ['--disable-gpu-compositing', '--disable-accelerated-2d-canvas'];
const TAGS = ['-colorspace', 'bt709', '-color_primaries', 'bt709', '-color_trc', 'bt709'];
const FRAMES = 105;

const clipOf = (seconds) =>
  ffmpeg([
    [
      '-f',
      'lavfi',
      '-i',
      `testsrc2=s=1920x1080:r=30:d=${seconds}`,
      '-preset',
      'veryfast',
      ...TAGS,
      'clip.mp4',
    ],
  ]);
const files = { 'clip.mp4': clipOf(2), 'whole.mp4': clipOf(FRAMES / 30) };
const headers = {
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Embedder-Policy': 'credentialless',
};
const server = await serve({ folder: 'edit', files, headers });
const launch = launchOptions(options.renderer);
const browser = await chromium.launch({
  ...launch,
  args: [...launch.args, ...(options['gpu-canvas'] ? [] : SOFTWARE_CANVAS)],
});
const inPage = (use, argument) =>
  inFreshPage(browser, server.url, async (page) => {
    // No library reaches past the bench's own server.
    await page.route(
      (url) => url.protocol.startsWith('http') && !url.href.startsWith(server.url),
      (route) => route.abort(),
    );
    return page.evaluate(use, argument);
  });

try {
  const results = new Map((await inPage(() => window.bench.names)).map((name) => [name, []]));
  // Taking turns spreads any change in the machine's load over all.
  for (let turn = 0; turn < Number(options.runs); turn++) {
    for (const [name, runs] of results) {
      runs.push(await inPage((name) => window.bench.run(name), name));
      console.error(name, JSON.stringify(runs.at(-1)));
      if (Math.abs(runs.at(-1).frames - FRAMES) > 1)
        throw new Error(`${name} did not write ${FRAMES} frames.`);
    }
  }
  console.log(`${await describeMachine(browser)} The median of ${options.runs} runs.\n`);
  console.log('| Contender | Frames a second | First frame, ms | Frames a second after it | Megabytes |');
  console.log('| --- | --: | --: | --: | --: |');
  for (const [name, runs] of results) {
    const rate = median(runs.map(({ frames, seconds }) => frames / seconds));
    const startUp = median(runs.map(({ startUp }) => 1e3 * startUp));
    const steady = median(runs.map(({ frames, seconds, startUp }) => frames / (seconds - startUp)));
    console.log(
      `| ${name} | ${rate.toFixed(1)} | ${startUp.toFixed(0)} | ${steady.toFixed(1)} | ${runs[0].megabytes.toFixed(1)} |`,
    );
  }
} finally {
  await browser.close();
  await server.close();
}
