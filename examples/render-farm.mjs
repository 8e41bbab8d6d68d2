// npm install bullmq ioredis, and have `framepipe` on the PATH. Then:
//   node render-farm.mjs work                     on each machine
//   node render-farm.mjs project.json film.mp4    for each movie
import { execFile } from 'node:child_process';
import { mkdtemp, rm } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { Queue, QueueEvents, Worker } from 'bullmq';

const { REDIS_URL = 'redis://127.0.0.1:6379' } = process.env;
const { RANGE_FRAMES = 300, LOCK_MS = 30_000 } = process.env;
const connection = { url: REDIS_URL };

async function framepipe(...args) {
  const { stdout } = await promisify(execFile)('framepipe', [
    ...args,
    '--json',
  ]).catch((error) => {
    throw new Error(error.stdout || error.message);
  });
  return JSON.parse(stdout);
}

function work() {
  // A range may be rendered twice. It gets its name only when it is whole, so that does no harm.
  const renderRange = ({ data: { project, frames, part } }) => {
    console.log(`Rendering ${frames}`);
    return framepipe('render', project, '--frames', frames, '-o', part, '-f');
  };
  // A worker that dies stops renewing its lock, and its range goes back into the queue.
  const lockDuration = Number(LOCK_MS);
  new Worker('ranges', renderRange, {
    connection,
    lockDuration,
    stalledInterval: lockDuration,
    maxStalledCount: 10,
  });
}

async function render(project, output) {
  const { frameCount } = await framepipe(
    'render',
    project,
    '-o',
    output,
    '--dry-run',
  );
  const folder = await mkdtemp(`${output}.ranges-`);
  const ranges = [];
  for (let first = 0; first < frameCount; first += Number(RANGE_FRAMES)) {
    const frames = `${first}:${first + Number(RANGE_FRAMES)}`;
    ranges.push({ project, frames, part: join(folder, `${first}.mp4`) });
  }
  const queue = new Queue('ranges', { connection });
  const events = new QueueEvents('ranges', { connection });
  try {
    await events.waitUntilReady();
    const opts = { attempts: 3, removeOnComplete: { age: 3600 } };
    const jobs = await queue.addBulk(
      ranges.map((data) => ({ name: data.frames, data, opts })),
    );
    await Promise.all(jobs.map((job) => job.waitUntilFinished(events)));
    await framepipe(
      'join',
      project,
      ...ranges.map(({ part }) => part),
      '-o',
      output,
    );
  } finally {
    await Promise.all([queue.close(), events.close()]);
    await rm(folder, { recursive: true, force: true });
  }
}

const [project, output] = process.argv.slice(2);
if (project === 'work') work();
else if (project && output) await render(resolve(project), resolve(output));
else throw new Error('Pass work, or a project and an output.');
