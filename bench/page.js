import { psnr } from '../test/support/compare.js';
import { openMeter } from '../test/support/gl-meter.js';

// Each file in jobs/ exports a list of { name, setUp, frames? }, and setUp gives { expected, contenders }.
// A contender has a name, `draw`, and `finish`, which waits for the GPU. With `pixels` and `minPsnr` its
// picture is checked. `enter` and `leave` run untimed around each turn. The others are set beside the first.
const modules = import.meta.glob('./jobs/*.js', { import: 'default' });

const WARM_UP_FRAMES = 2;

const jobOf = async (file, name) => (await modules[file]()).find((each) => each.name === name);

async function time(file, name, frames) {
  const job = await jobOf(file, name);
  const { expected, contenders } = await job.setUp();
  const times = contenders.map(() => []);
  // Taking turns spreads any drift in the machine's speed over all of them.
  for (let frame = job.frames ? 0 : -WARM_UP_FRAMES; frame < (frames ?? job.frames ?? 15); frame++) {
    for (const [index, contender] of contenders.entries()) {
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
  for (const [index, contender] of contenders.entries()) {
    const sorted = times[index].toSorted((a, b) => a - b);
    const at = (share) => sorted[Math.round((sorted.length - 1) * share)];
    results.push({
      name: contender.name,
      median: at(0.5),
      p95: at(0.95),
      ...(await check(contender, expected)),
    });
  }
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
    for (let frame = 0; frame < WARM_UP_FRAMES; frame++) await draw();
    results.push({ name: contender.name, ...(await meter.count(draw)) });
  }
  return results.filter(({ draws }) => draws);
}

async function describe() {
  const gl = document.createElement('canvas').getContext('webgl2');
  const renderer = gl.getParameter(gl.getExtension('WEBGL_debug_renderer_info').UNMASKED_RENDERER_WEBGL);
  const jobs = [];
  for (const [file, load] of Object.entries(modules))
    for (const { name } of await load()) jobs.push([file, name]);
  return { renderer, jobs };
}

window.bench = { describe, time, count };
