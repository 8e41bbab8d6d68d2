// npm run bench [-- --renderer=swiftshader|gl|gpu] [--only=<part of a job's name>] [--frames=N]
//   [--filters=<pattern of names, for the job that times every filter>]
import { parseArgs } from 'node:util';
import { chromium } from 'playwright';
import { createServer } from 'vite';
import { alias } from '../scripts/aliases.mjs';
import { launchOptions } from '../scripts/chromium.mjs';

const { values: options } = parseArgs({
  options: {
    renderer: { type: 'string', default: 'swiftshader' },
    only: { type: 'string', default: '' },
    frames: { type: 'string' },
    filters: { type: 'string', default: '' },
  },
});

if (options.renderer === 'gl' && process.platform === 'linux' && !process.env.DISPLAY) {
  console.error('This renderer needs an X display. Run: xvfb-run -a npm run bench -- --renderer=gl');
  process.exit(1);
}

const server = await createServer({
  configFile: false,
  root: import.meta.dirname,
  cacheDir: '../.cache/bench',
  logLevel: 'error',
  resolve: { alias },
  server: {
    host: '127.0.0.1',
    hmr: false,
    // Isolation gives the page a finer clock.
    headers: { 'Cross-Origin-Opener-Policy': 'same-origin', 'Cross-Origin-Embedder-Policy': 'require-corp' },
    fs: { allow: ['..'] },
  },
});
await server.listen();
const browser = await chromium.launch(launchOptions(options.renderer));

/** Each job gets a fresh page, so that no job inherits another's contexts. */
async function inPage(call, argument) {
  const page = await browser.newPage();
  page.on('pageerror', (error) => console.error(error));
  await page.goto(`${server.resolvedUrls.local[0]}?${new URLSearchParams({ filters: options.filters })}`);
  await page.waitForFunction(() => window.bench);
  try {
    return await page.evaluate(call, argument);
  } finally {
    await page.close();
  }
}

function print(name, results) {
  const ours = results[0].median;
  console.log(`\n### ${name}\n\n| Contender | Median ms | 95th percentile | Time over the first | Picture |`);
  console.log('| --- | --: | --: | --: | --- |');
  for (const { name, median, p95, psnr, right } of results) {
    const picture = `${psnr === undefined ? '' : psnr === Infinity ? 'exact' : `${psnr.toFixed(1)} dB`}${right ? '' : ', WRONG'}`;
    console.log(
      `| ${name} | ${median.toFixed(2)} | ${p95.toFixed(2)} | ${(median / ours).toFixed(2)}× | ${picture} |`,
    );
    if (!right) process.exitCode = 1;
  }
}

try {
  const { renderer, jobs } = await inPage(() => window.bench.describe());
  console.log(`Chromium ${browser.version()} on ${renderer}`);
  for (const [file, name] of jobs.filter(([, name]) =>
    name.toLowerCase().includes(options.only.toLowerCase()),
  )) {
    print(
      name,
      await inPage(
        (args) => window.bench.run(...args),
        [file, name, options.frames && Number(options.frames)],
      ),
    );
  }
} finally {
  await browser.close();
  await server.close();
}
