// Runs each job at its usual size and at ten times that, in Node, and fails if time or memory outgrows the job.
// node --expose-gc bench/growth.mjs [part of a job's name]
import { loadSource } from '../scripts/load-source.mjs';
import { ffmpeg } from '../test/support/ffmpeg.js';
import { FRAME, giftMaker, packedFrame, vapJson, withVapBox } from '../test/support/gifts.js';
import { flat } from '../test/support/images.js';
import { median } from './statistics.js';

/** Ten, and room for noise and for caches that the larger job no longer fits. A quadratic job gives 100. */
const MOST_GROWTH = 20;
/** Memory below this is the collector's noise. */
const FLOOR_MB = 0.3;
const RUNS = 3;

const library = await loadSource();
const { capture, createHeadlessContext, filters, loadPreset, Movie, Picture, Scene } = library;
const { AlphaVideo, GiftPlayer } = await library.load('framepipe/player');
const { AnnexBSplitter } = await library.load('/src/media/h265/annex-b-splitter.ts');
const { Inspector } = await library.load('/src/media/h265/inspector.ts');
const context = await createHeadlessContext({ maxTextureSize: 4096 });

const art = flat(48, 32, [255, 0, 0, 128]);
const input = await Picture.load(art, { context });
const gift = await giftMaker(ffmpeg).encode([packedFrame(art)]);
const clip = (frames, ...output) =>
  ffmpeg([['-f', 'lavfi', '-i', 'color=s=32x32', '-frames:v', String(frames), ...output]]);
const list = (length, make) => Array.from({ length }, (_, index) => make(index));
const sceneOf = (nodes) => {
  const scene = new Scene({ context, width: 48, height: 32 });
  for (const node of nodes) scene.add(node);
  return scene;
};

/** Each has a usual size. Given a size, it makes its input and gives the work, which returns what it holds. */
const JOBS = {
  'Pixels of a picture, blurred and captured': [
    1e6,
    (pixels) => {
      const side = Math.round(Math.sqrt(pixels));
      const image = { width: side, height: side, data: new Uint8Array(4 * side * side).fill(255) };
      return async () => {
        const picture = await Picture.load(image, { context });
        return [picture, await capture(picture.pipe(filters.gaussianBlur()))];
      };
    },
  ],
  'Frames of a movie, opened': [
    1800,
    (frames) => {
      const file = clip(frames, '-preset', 'ultrafast', 'out.mp4');
      return async () => [await Movie.open(file, { context })];
    },
  ],
  'H.265 pictures, split and inspected': [
    300,
    (pictures) => {
      const stream = Buffer.concat(
        Array(pictures / 30).fill(clip(30, '-x265-params', 'log-level=none', 'out.hevc')),
      );
      return () => {
        const inspector = new Inspector();
        const splitter = new AnnexBSplitter(({ units }) => inspector.inspect(units));
        splitter.write(stream, 0);
        return [inspector, splitter];
      };
    },
  ],
  "Frames in a gift's table of four slots": [
    300,
    (frames) => {
      const src = list(4, (srcId) => ({ srcId, srcTag: 'a', srcType: 'img', w: 8, h: 8 }));
      const obj = list(4, (srcId) => ({ srcId, frame: [0, 0, 8, 8], mFrame: [0, 40, 8, 8] }));
      const file = withVapBox(gift, vapJson(FRAME, { src, frame: list(frames, (i) => ({ i, obj })) }));
      return async () => [await AlphaVideo.open(file, { context })];
    },
  ],
  'Gifts queued and cleared': [
    1000,
    (gifts) => () => {
      const scene = sceneOf([]);
      const player = new GiftPlayer(scene, { maxQueue: gifts });
      for (let index = 0; index < gifts; index++) void player.play(gift, { priority: index % 3 });
      player.clear();
      return [player, scene];
    },
  ],
  'Rows of a .cube': [
    33 ** 3,
    (rows) => {
      const side = Math.round(Math.cbrt(rows));
      const text = `LUT_3D_SIZE ${side}\n${'0.123456 0.234567 0.345678\n'.repeat(side ** 3)}`;
      return () => [filters.parseCube(text)];
    },
  ],
  'Filters in a preset, loaded and captured': [
    50,
    (count) => {
      const nodes = list(count, (index) => ({
        filter: 'sepia',
        inputs: [index ? { node: index - 1 } : { asset: 'input' }],
      }));
      const text = JSON.stringify({ version: 1, nodes, outputs: [{ node: count - 1 }] });
      return async () => {
        const preset = loadPreset(text, { filters, assets: { input } });
        return [preset, await capture(preset.output)];
      };
    },
  ],
  'Layers in a scene, captured': [
    100,
    (layers) => async () => {
      const scene = sceneOf(Array(layers).fill(input));
      return [scene, await capture(scene)];
    },
  ],
  'Scenes nested in each other, captured': [
    10,
    (depth) => async () => {
      const scenes = [];
      while (scenes.length < depth) scenes.unshift(sceneOf([scenes[0] ?? input, input]));
      return [...scenes, await capture(scenes[0])];
    },
  ],
};

async function usedBytes() {
  for (let round = 0; round < 2; round++) {
    await new Promise((resolve) => setTimeout(resolve, 10));
    globalThis.gc();
  }
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers + context.stats.bytesInUse + context.stats.idleBytes;
}

async function runOnce(work) {
  context.trim();
  const before = await usedBytes();
  const start = process.cpuUsage();
  const held = await work();
  const { user, system } = process.cpuUsage(start);
  const MB = ((await usedBytes()) - before) / 1e6;
  for (const thing of held) thing.dispose?.();
  return { ms: (user + system) / 1e3, MB };
}

/** The median of each, after a run to warm up. */
async function costOf(work) {
  const runs = [];
  for (let run = 0; run <= RUNS; run++) runs.push(await runOnce(work));
  const medianOf = (key) => median(runs.slice(1).map((run) => run[key]));
  return { ms: medianOf('ms'), MB: Math.max(FLOOR_MB, medianOf('MB')) };
}

for (const [name, [size, prepare]] of Object.entries(JOBS)) {
  if (!name.includes(process.argv[2] ?? '')) continue;
  const large = await costOf(prepare(10 * size));
  const usual = await costOf(prepare(size));
  const [time, memory] = [large.ms / usual.ms, large.MB / usual.MB];
  const [ms, MB, times, memories] = [usual.ms, usual.MB, time, memory].map((value) => value.toFixed(1));
  console.log(`${name}: ${size} take ${ms} ms and ${MB} MB. Ten times as many: ×${times} and ×${memories}`);
  if (Math.max(time, memory) > MOST_GROWTH) process.exitCode = 1;
}
process.exit();
