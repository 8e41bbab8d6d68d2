// From importing a minified bundle to its first sepia picture, in a browser that has compiled nothing before.
import { gzipSync } from 'node:zlib';
import { chromium } from 'playwright';
import { build } from 'vite';
import { alias } from '../scripts/aliases.mjs';
import { launchOptions } from '../scripts/chromium.mjs';
import { table } from './report/tables.mjs';
import { median } from './statistics.js';

const ENTRIES = { Framepipe: 'framepipe', glfx: 'glfx', postprocessing: 'postprocessing', PixiJS: 'pixi' };
const ROUNDS = 7;

async function bundle(entry) {
  const { output } = await build({
    configFile: false,
    logLevel: 'silent',
    resolve: { alias },
    build: {
      write: false,
      modulePreload: false,
      rolldownOptions: {
        input: `${import.meta.dirname}/start-up/${entry}.js`,
        preserveEntrySignatures: 'strict',
        output: { codeSplitting: false },
      },
    },
  });
  return output[0].code;
}

/** Runs in the page. */
async function firstPicture(code) {
  const [picture, canvas] = [0, 1].map(() =>
    Object.assign(document.createElement('canvas'), { width: 256, height: 256 }),
  );
  Object.assign(picture.getContext('2d'), { fillStyle: 'gray' }).fillRect(0, 0, 256, 256);
  // Starting the GPU's process is the browser's cost, and the same for all.
  new OffscreenCanvas(1, 1).getContext('webgl2').getError();
  // So is what it still does after its launch, on the same cores.
  await new Promise((resolve) => setTimeout(resolve, 1000));
  const url = URL.createObjectURL(new Blob([code], { type: 'text/javascript' }));
  const start = performance.now();
  const shown = await (await import(url)).default(picture, canvas);
  const gl = shown.getContext('webgl2') ?? shown.getContext('webgl');
  const pixel = new Uint8Array(4);
  gl.readPixels(128, 128, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);
  const time = performance.now() - start;
  if (!(pixel[0] > pixel[1] && pixel[1] > pixel[2] && pixel[2] > 64))
    throw new Error(`${pixel} is not sepia.`);
  return time;
}

export default async function startUp(renderer) {
  const contenders = [];
  for (const [name, entry] of Object.entries(ENTRIES))
    contenders.push({ name, code: await bundle(entry), times: [] });
  for (let round = 0; round < ROUNDS; round++) {
    for (const { code, times } of contenders) {
      const browser = await chromium.launch(launchOptions(renderer));
      times.push(await (await browser.newPage()).evaluate(firstPicture, code).finally(() => browser.close()));
    }
  }
  return table(
    ['Library', 'kB gzipped', 'Import to first picture, ms', 'Time over ours'],
    contenders.map((each) => [
      each.name,
      gzipSync(each.code).length / 1e3,
      median(each.times),
      `${(median(each.times) / median(contenders[0].times)).toFixed(2)}×`,
    ]),
  );
}
