import { psnr } from '../test/support/compare.js';

// Each file in jobs/ exports a list of { name, setUp }. setUp gives { expected, contenders }, and a
// contender is { name, minPsnr, draw, finish, pixels }. The first is the one that the others are set beside.
const jobs = Object.values(import.meta.glob('./jobs/*.js', { eager: true, import: 'default' })).flat();

const WARM_UP_FRAMES = 3;

async function run(name, frames) {
  const { expected, contenders } = await jobs.find((job) => job.name === name).setUp();
  const times = contenders.map(() => []);
  // Taking turns spreads any drift in the machine's speed over all of them.
  for (let frame = -WARM_UP_FRAMES; frame < frames; frame++) {
    for (const [index, contender] of contenders.entries()) {
      await new Promise((resolve) => setTimeout(resolve));
      const start = performance.now();
      await contender.draw(frame);
      contender.finish();
      if (frame >= 0) times[index].push((performance.now() - start) / (contender.framesPerDraw ?? 1));
    }
  }
  const results = [];
  for (const [index, contender] of contenders.entries()) {
    const sorted = times[index].toSorted((a, b) => a - b);
    const at = (share) => sorted[Math.floor((sorted.length - 1) * share)];
    await (contender.drawOnce ?? contender.draw)(0);
    const quality = psnr(await contender.pixels(), contender.expected ?? expected);
    results.push({
      name: contender.name,
      median: at(0.5),
      p95: at(0.95),
      psnr: quality,
      right: quality >= contender.minPsnr,
    });
  }
  return results;
}

function describe() {
  const gl = document.createElement('canvas').getContext('webgl2');
  const renderer = gl.getParameter(gl.getExtension('WEBGL_debug_renderer_info').UNMASKED_RENDERER_WEBGL);
  return { renderer, jobs: jobs.map((job) => job.name) };
}

window.bench = { describe, run };
