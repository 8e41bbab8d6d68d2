import { psnr } from '../test/support/compare.js';
import { openMeter } from '../test/support/gl-meter.js';
import { random } from '../test/support/images.js';
import { summaryOf } from './statistics.js';

// Each file in jobs/ exports a list of { name, setUp, frames?, warmUps? }, and setUp gives { expected, contenders }.
// A contender has a name, `draw`, and `finish`, which waits for the GPU. The others are set beside the first.
// It may also have:
// - `pixels` and `minPsnr`, with which its picture is checked against `expected`, its own or the job's;
// - `enter` and `leave`, which run untimed around each turn;
// - `framesPerDraw` and `drawOnce`, if `draw` does several frames.
const modules = import.meta.glob('./jobs/*.js', { import: 'default' });

const FRAMES = 15;

/** Frames that are not timed. The first compiles, and short jobs can afford more for the script to settle. */
const warmUpsFor = (frames) => Math.max(1, Math.floor(frames / 7));

const jobOf = async (file, name) => (await modules[file]()).find((each) => each.name === name);

const next = random(1);

/** One that always followed a like contender would find the browser's code in the CPU's caches. */
const shuffled = (items) =>
  Array.from(items, (item) => [next(), item])
    .sort(([a], [b]) => a - b)
    .map(([, item]) => item);

async function time(file, name, framesWanted) {
  const job = await jobOf(file, name);
  const frames = framesWanted ?? job.frames ?? FRAMES;
  const { expected, contenders } = await job.setUp();
  const times = contenders.map(() => []);
  // Taking turns spreads any drift in the machine's speed over all of them.
  for (let frame = -(job.warmUps ?? warmUpsFor(frames)); frame < frames; frame++) {
    for (const [index, contender] of shuffled(contenders.entries())) {
      await contender.enter?.();
      await new Promise((resolve) => setTimeout(resolve));
      const start = performance.now();
      await contender.draw(frame);
      contender.finish();
      if (frame >= 0) times[index].push((performance.now() - start) / (contender.framesPerDraw ?? 1));
      await contender.leave?.();
    }
  }
  const results = [];
  for (const [index, contender] of contenders.entries())
    results.push({ name: contender.name, ...summaryOf(times[index]), ...(await check(contender, expected)) });
  return results;
}

async function check(contender, expected) {
  if (!contender.pixels) return { right: true };
  await (contender.drawOnce ?? contender.draw)(0);
  const quality = psnr(await contender.pixels(), contender.expected ?? expected);
  return { psnr: quality, right: quality >= contender.minPsnr };
}

/** What one warm frame of each contender asks of WebGL. */
async function count(file, name) {
  const meter = openMeter();
  const { contenders } = await (await jobOf(file, name)).setUp();
  const results = [];
  for (const contender of contenders) {
    const draw = () => (contender.drawOnce ?? contender.draw)(0);
    for (let frame = 0; frame < warmUpsFor(FRAMES); frame++) await draw();
    results.push({ name: contender.name, ...(await meter.count(draw)) });
  }
  return results.filter(({ draws }) => draws);
}

async function listJobs() {
  const jobs = [];
  for (const [file, load] of Object.entries(modules))
    for (const { name } of await load()) jobs.push([file, name]);
  return jobs;
}

window.bench = { listJobs, time, count };
