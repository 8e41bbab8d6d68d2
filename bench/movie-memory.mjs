// Whether reading movies in Node leaves memory flat: over a long movie, and over many small jobs.
// Usage: node --expose-gc bench/movie-memory.mjs [--jobs=1000] (needs what `npm test` installs)
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { loadSource } from '../scripts/load-source.mjs';
import { ffmpeg } from '../test/support/ffmpeg.js';

const jobs = Number(parseArgs({ options: { jobs: { type: 'string', default: '1000' } } }).values.jobs);
const { createHeadlessContext, filters, Movie } = await loadSource();
const context = await createHeadlessContext();
const filter = filters.sepia();
filter.pipe({ receive() {} });

/** Noise, so that ten minutes of it are far larger than any cache. */
function clip(seconds, file) {
  const source = [
    '-f',
    'lavfi',
    '-i',
    'testsrc2=s=160x90:r=30:d=1,noise=alls=40:allf=t',
    '-f',
    'lavfi',
    '-i',
    'sine=d=1',
  ];
  return ffmpeg([
    [...source, '-pix_fmt', 'yuv420p', '-preset', 'ultrafast', '-qp', '20', 'second.mp4'],
    ['-stream_loop', String(seconds - 1), '-i', 'second.mp4', '-c', 'copy', '-movflags', '+faststart', file],
  ]);
}

async function report(after) {
  for (let round = 0; round < 3; round++) await setTimeout(50, globalThis.gc());
  const { rss, heapUsed, arrayBuffers } = process.memoryUsage();
  const figures = [rss, heapUsed, arrayBuffers].map((bytes) => (bytes / 2 ** 20).toFixed(1));
  console.log(`| ${after} | ${figures.join(' | ')} |`);
}

async function read(source, { signal, atEnd } = {}) {
  const movie = await Movie.open(source, { context, signal });
  try {
    movie.pipe(filter);
    for await (const { index } of movie.frames({ signal }))
      if (index === movie.frameCount - 1) await atEnd?.(index);
  } finally {
    movie.dispose();
  }
}

console.log('| After | Resident MiB | Heap MiB | Buffers MiB |\n| --- | --: | --: | --: |');
const folder = mkdtempSync(join(tmpdir(), 'framepipe-'));
try {
  const paths = [1, 10].map((minutes) => join(folder, `${minutes}.mp4`));
  [1, 10].forEach((minutes, index) => writeFileSync(paths[index], clip(60 * minutes, 'out.mp4')));
  for (const path of paths)
    await read(path, { atEnd: (index) => report(`${index + 1} frames of one movie, still open`) });
} finally {
  rmSync(folder, { recursive: true });
}

const small = ffmpeg([
  ['-f', 'lavfi', '-i', 'testsrc2=s=64x64:r=30:d=0.2', '-movflags', '+faststart', 'out.mp4'],
]);
const KINDS = [
  () => read(small),
  (job) => read(small, { signal: AbortSignal.timeout(job % 7) }),
  (job) => read(small.subarray(0, (job * 37) % small.length)),
];
for (let job = 1; job <= jobs; job++) {
  await KINDS[job % KINDS.length](job).catch((error) => {
    if (!['ABORTED', 'DECODE_FAILED'].includes(error.code)) throw error;
  });
  if (job % Math.ceil(jobs / 4) === 0) await report(`${job} small jobs: whole, aborted and cut`);
}
process.exit();
