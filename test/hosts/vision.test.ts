// MediaPipe is served, never bundled. So the application builds without it, and its worker survives a minifier.
import { cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, inject, test } from 'vitest';
import webpack from 'webpack';
import { serveFolder, useBrowser } from './browser.js';
import { tool } from './npm.js';

const { app } = inject('installed');
const open = useBrowser();

const SERVED = [
  'tasks-vision/vision_bundle.js',
  'tasks-vision/wasm/vision_wasm_internal.js',
  'tasks-vision/wasm/vision_wasm_internal.wasm',
  'selfie_segmentation/selfie_segmentation_landscape.tflite',
];

const PAGE = `
  import { capture, createTrackProcessor, FrameSource } from 'framepipe';
  import { personMask, personModel } from 'framepipe/vision';
  const model = personModel({ runtime: '/tasks-vision', model: '/${SERVED[3]}' });
  const source = new FrameSource();
  source.push(new ImageData(64, 36));
  Promise.all([
    capture(personMask(source, model, { timeout: 100 })).then(({ width }) => width),
    createTrackProcessor((camera) => personMask(camera, model)).check(),
  ]).then((results) => (window.results = [...results, document.querySelectorAll('iframe').length]));`;

function writeSite(name, script) {
  const site = join(app, name);
  mkdirSync(join(site, 'src'), { recursive: true });
  writeFileSync(join(site, 'src/index.js'), script);
  writeFileSync(
    join(site, 'index.html'),
    '<!doctype html><script type="module" src="/src/index.js"></script>',
  );
  return site;
}

const BUNDLERS = {
  vite: (site) => tool(site, 'vite', 'build'),
  async webpack(site) {
    const output = { path: join(site, 'dist'), filename: 'src/index.js' };
    const stats = await promisify(webpack)({ mode: 'production', performance: false, context: site, output });
    const { errors, warnings } = stats.toJson();
    expect([...errors, ...warnings].map(({ message }) => message)).toEqual([]);
    cpSync(join(site, 'index.html'), join(output.path, 'index.html'));
  },
};

test.for(Object.keys(BUNDLERS))(
  '%s builds without MediaPipe, and the page runs it in a worker',
  async (name) => {
    const site = writeSite(`vision-${name}`, PAGE);
    await BUNDLERS[name](site);
    for (const file of SERVED) cpSync(join('node_modules/@mediapipe', file), join(site, 'dist', file));
    const page = await open(await serveFolder(join(site, 'dist')));
    await page.waitForFunction(() => 'results' in window, null, { timeout: 100_000 });
    expect(await page.evaluate(() => window.results)).toEqual([64, { available: true, thread: 'page' }, 0]);
  },
);

test('a processor with no model ships nothing of framepipe/vision', async () => {
  const site = writeSite(
    'vision-none',
    `import { createTrackProcessor } from 'framepipe';
    import { backgroundBlur } from 'framepipe/filters';
    window.processor = createTrackProcessor((camera) => camera.pipe(backgroundBlur()));`,
  );
  await BUNDLERS.vite(site);
  const assets = join(site, 'dist/assets');
  const shipped = readdirSync(assets).map((file) => readFileSync(join(assets, file), 'utf8'));
  expect(shipped.join()).toContain('backgroundBlur');
  expect(shipped.join()).not.toMatch(/MediaPipe|personMask|MODEL_FAILED/);
});
