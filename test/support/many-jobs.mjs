// node --expose-gc many-jobs.mjs <movie> <corrupt movie> <output>
// Runs 1,000 small jobs, and prints how they ended and what was in use after 200 and after all.
import { readdirSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { loadSource } from '../../scripts/load-source.mjs';
import { numbered } from './numbered.js';

const [good, corrupt, to] = process.argv.slice(2);
const { captureBlob, createHeadlessContext, filters, Movie, MovieWriter, Picture } = await loadSource();
const context = await createHeadlessContext();
const outcomes = {};

async function job(index) {
  const isPicture = index % 2 === 1;
  const source = await (isPicture
    ? Picture.load(numbered(index), { context })
    : Movie.open(index % 10 === 0 ? corrupt : good, { context }));
  const look = source.pipe(filters.sepia());
  const writer = look.pipe(new MovieWriter({ to }));
  const aborter = new AbortController();
  const onProgress = () => index % 10 === 4 && aborter.abort();
  try {
    await (isPicture ? captureBlob(look) : writer.transcode(source, { signal: aborter.signal, onProgress }));
    return 'done';
  } finally {
    for (const node of [source, look, writer]) node.dispose();
  }
}

async function usageAfter(from, end) {
  for (let index = from; index < end; index++) {
    const outcome = await job(index).catch((error) => error.code);
    outcomes[outcome] = (outcomes[outcome] ?? 0) + 1;
  }
  for (let round = 0; round < 3; round++) {
    globalThis.gc();
    await setTimeout(200);
  }
  const { heapUsed, arrayBuffers, rss } = process.memoryUsage();
  const files = readdirSync('/dev/fd').length;
  return { script: heapUsed + arrayBuffers, rss, files, gpu: context.stats.bytesInUse };
}

console.log(JSON.stringify({ warm: await usageAfter(0, 200), end: await usageAfter(200, 1000), outcomes }));
process.exit();
