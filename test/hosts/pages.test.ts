// The installed package in each bundler, from a script tag, and in each kind of page.
import { spawnSync } from 'node:child_process';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, inject, onTestFinished, test } from 'vitest';
import webpack from 'webpack';
import { splitFrames } from '../support/clips.js';
import { maxDifference, psnr } from '../support/compare.js';
import { ffmpeg } from '../support/ffmpeg.js';
import { levelsOf, paint, pixelAt, premultiplied } from '../support/images.js';
import { expectOnScreen, INSECURE_HOST, serveFolder, useBrowser, viteServer } from './browser.js';
import { ART, PICTURE } from './media.js';

const { app } = inject('installed');
const site = join(app, 'site');
const builtByVite = join(site, 'dist');
const open = useBrowser();

const INVERTED = paint(64, 48, (x, y) =>
  pixelAt(PICTURE, x, y).map((level, at) => (at < 3 ? 255 - level : 255)),
);

const like = (expected, decibels) => (result) => expect(psnr(result, expected)).toBeGreaterThan(decibels);

const showsArt = (decoder) => (result) => {
  expect(result.decoder).toBe(decoder);
  like(premultiplied(ART), 36)(result);
  const alphaOf = (image) => paint(48, 32, (x, y) => [pixelAt(image, x, y)[3]]);
  expect(maxDifference(alphaOf(result), alphaOf(ART))).toBeLessThanOrEqual(4);
};

const hasSound =
  (codec) =>
  ({ file }) => {
    const args = ['-v', 'error', '-show_entries', 'stream=codec_name', '-of', 'csv=p=0', '-'];
    expect(String(spawnSync('ffprobe', args, { input: file }).stdout)).toBe(`h264\n${codec}\n`);
    const frames = splitFrames(
      ffmpeg([['-i', '-', '-pix_fmt', 'rgba', '-f', 'rawvideo', 'out']], file),
      PICTURE,
    );
    expect(frames).toHaveLength(6);
    like(INVERTED, 30)(frames[5]);
  };

/** A check for each step of the app's tour. A host may have an error's code and message in its place. */
const CHECKS = {
  h264: showsArt('native'),
  h265: showsArt('wasm'),
  commentedJson: showsArt('native'),
  vp9Alpha: showsArt('native'),
  yuvOnCanvas: like(INVERTED, 40),
  bytesInElement: showsArt('element'),
  svg: (result) => expect(maxDifference(result, [255, 0, 0])).toBe(0),
  pictureFile: (result) => expect(maxDifference(result, INVERTED)).toBe(0),
  h265Stream: like(PICTURE, 40),
  giftWithText(result) {
    expect(result.outcome).toBe('played');
    expect([levelsOf(result, 0).at(-1) > 240, levelsOf(result, 1), levelsOf(result, 3)[0]]).toEqual([
      true,
      [0],
      0,
    ]);
  },
  transcode: hasSound('aac'),
  camera: (result) => expect(result).toEqual({ width: 160 }),
  element: (_, page) => expectOnScreen(page, 'alpha-video', ART),
};

const IN_WORKER = {
  camera: ['UNSUPPORTED', /no cameras/],
  element: () => {},
  bytesInElement: ['UNSUPPORTED', /element decoder/],
  svg: ['DECODE_FAILED', /picture.svg/],
};

async function takeTour(url, differences = {}) {
  const page = await open(url);
  await page.waitForFunction(() => 'results' in window);
  const results = await page.evaluate(() => window.results);
  for (const [step, check] of Object.entries({ ...CHECKS, ...differences })) {
    const result = results[step];
    if (Array.isArray(check)) {
      expect.soft(result, step).toEqual({ code: check[0], message: expect.stringMatching(check[1]) });
    } else {
      expect.soft(result.message, step).toBeUndefined();
      if (!result.message) await check(result, page);
    }
  }
  if (!results.h265.message) await expectOnScreen(page, 'body > canvas', ART);
  return { ...page.seen, results };
}

/** A folder with the app's media, and a page that has these scripts. */
function pageWith(name, scripts) {
  const folder = join(app, name);
  cpSync(join(site, 'public'), folder, { recursive: true });
  writeFileSync(
    join(folder, 'index.html'),
    `<!doctype html><canvas width="48" height="32"></canvas>${scripts}`,
  );
  return folder;
}

describe('with no configuration', () => {
  async function tourPageAndWorker(url) {
    const onPage = await takeTour(url);
    const inWorker = await takeTour(`${url}?worker`, IN_WORKER);
    for (const step of ['yuvOnCanvas', 'h265']) expect(inWorker.results[step]).toEqual(onPage.results[step]);
  }

  test("Vite's development server runs it on the page and in a worker, with the same pixels", async () => {
    const server = await viteServer(site);
    onTestFinished(() => server.close());
    await tourPageAndWorker(server.resolvedUrls.local[0]);
  });

  test("so does Vite's build", async () => tourPageAndWorker(await serveFolder(builtByVite)));

  test("so does webpack's", async () => {
    const path = pageWith('webpack', '<script src="main.js"></script>');
    const stats = await promisify(webpack)({ mode: 'production', context: site, output: { path } });
    const { errors, warnings } = stats.toJson();
    const complaints = [...errors, ...warnings].map(({ message }) => message);
    expect(complaints.filter((message) => !/size limit|performance/.test(message))).toEqual([]);
    await tourPageAndWorker(await serveFolder(path));
  });
});

describe('from a script tag', () => {
  const dist = join(app, 'node_modules/framepipe/dist');

  function scriptPage(name, origin) {
    const scripts = `<script src="${origin}framepipe.min.js"></script><script type="module" src="from-script.js"></script>`;
    const folder = pageWith(name, scripts);
    cpSync(join(site, 'src'), folder, { recursive: true });
    return folder;
  }

  test('it runs beside the page, with the decoder in its own file', async () => {
    const folder = scriptPage('script', 'vendor/');
    cpSync(dist, join(folder, 'vendor'), { recursive: true });
    const { workers } = await takeTour(await serveFolder(folder), { transcode: hasSound('opus') });
    expect(workers[0]).toBe('http:');
  });

  test('it runs from another origin, with the decoder in a blob', async () => {
    const cdn = await serveFolder(dist, { 'Access-Control-Allow-Origin': '*' });
    const { workers } = await takeTour(await serveFolder(scriptPage('cdn', cdn)), {
      transcode: hasSound('opus'),
    });
    expect(workers[0]).toBe('blob:');
  });

  test('from there, a policy that forbids blob workers gets an error that says so', async () => {
    const cdn = await serveFolder(dist, { 'Access-Control-Allow-Origin': '*' });
    const site = await serveFolder(scriptPage('strict', cdn), {
      'Content-Security-Policy': "worker-src 'self'",
    });
    const refusal = ['UNSUPPORTED', /workers from 'self' or blob:/];
    await takeTour(site, {
      h265: refusal,
      h265Stream: refusal,
      transcode: hasSound('opus'),
    });
  });
});

describe('under a content security policy', () => {
  const under = async (policy, differences) =>
    takeTour(await serveFolder(builtByVite, { 'Content-Security-Policy': policy }), differences);

  const NO_BLOBS = {
    transcode: hasSound('opus'),
    bytesInElement: ['DECODE_FAILED', /could not be decoded/],
    svg: ['DECODE_FAILED', /picture.svg/],
  };

  test('the documented one allows everything, and is never violated', async () => {
    const [, policy] = /^Content-Security-Policy: (.*)/m.exec(readFileSync('docs/install.md', 'utf8'));
    expect((await under(policy)).violations).toEqual([]);
  });

  test("H.265 needs nothing but 'wasm-unsafe-eval', and what needs a blob worker falls back", async () => {
    const { violations, workers } = await under("default-src 'self' 'wasm-unsafe-eval'", NO_BLOBS);
    expect(new Set(violations)).toEqual(new Set(['worker-src blob', 'media-src blob', 'img-src blob']));
    expect(workers[0]).toBe('http:');
  });

  test("with 'self' alone, only H.265 is refused, and its error says what to allow", async () => {
    const refusal = ['UNSUPPORTED', /'wasm-unsafe-eval'/];
    await under("default-src 'self'", { ...NO_BLOBS, h265: refusal, h265Stream: refusal });
  });
});

test('on plain HTTP, movies play without WebCodecs, and cameras and writers say what they need', async () => {
  const url = (await serveFolder(builtByVite)).replace('127.0.0.1', INSECURE_HOST);
  const { results } = await takeTour(url, {
    h264: showsArt('element'),
    commentedJson: showsArt('element'),
    vp9Alpha: showsArt('element'),
    transcode: ['UNSUPPORTED', /secure page/],
    camera: ['UNSUPPORTED', /HTTPS/],
  });
  expect(results.isSecureContext).toBe(false);
});
