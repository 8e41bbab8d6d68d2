// npm run bench [-- --renderer=swiftshader|gl|gpu] [--parts=main,wide,counts,start-up,gifts,node,transcode,sound]
// Each part rewrites its figures in docs/performance.md. These narrow the first three, and then nothing is written:
//   [--only=<part of a job's name>] [--frames=N] [--filters=<pattern of names, for the job that times every filter>]
import { execFileSync } from 'node:child_process';
import { parseArgs } from 'node:util';
import { openBrowser } from './browser.mjs';
import { chart } from './report/chart.mjs';
import { folded, writeChart, writeFigures } from './report/manual.mjs';
import { countsTable, timesTable } from './report/tables.mjs';
import startUp from './start-up.mjs';

/** The jobs that users bring most. Their GL work is counted too. */
const MAIN =
  /^(Six adjustments|Blur, σ (4|16|64)|I420 bytes to the screen), 1920×1080|wall of 12|eight filtered|64×64$/;

const { values: options } = parseArgs({
  options: {
    renderer: { type: 'string', default: 'swiftshader' },
    parts: { type: 'string' },
    only: { type: 'string', default: '' },
    frames: { type: 'string' },
    filters: { type: 'string', default: '' },
  },
});
const { renderer, only, frames, filters } = options;
const isWhole = !only && !frames && !filters;

if (renderer === 'gl' && process.platform === 'linux' && !process.env.DISPLAY) {
  console.error('This renderer needs an X display. Run: xvfb-run -a npm run bench -- --renderer=gl');
  process.exit(1);
}

const browser = await openBrowser(renderer, filters);
const { machine } = browser;
const chosen = browser.jobs.filter(([, name]) => name.toLowerCase().includes(only.toLowerCase()));

const [main, wide] = [true, false].map((wanted) => chosen.filter(([, name]) => MAIN.test(name) === wanted));

function show(markdown) {
  console.log(`\n${markdown}`);
  if (markdown.includes('WRONG')) process.exitCode = 1;
  return markdown;
}

async function runJobs(method, jobs, toTable) {
  const done = [];
  for (const [file, name] of jobs) {
    done.push({ name, results: await browser.call(method, file, name, frames && Number(frames)) });
    show(toTable(done.slice(-1)));
  }
  return done;
}

function chartAndTable(name, jobs) {
  if (!isWhole) return;
  const title = "The fastest peer's time over Framepipe's";
  return `${writeChart(name, title, chart(title, jobs))}\n\n${folded('Every time', timesTable(jobs))}`;
}

async function timeJobs(part, jobs) {
  return `${machine}\n\n${chartAndTable(`${part}-${renderer}`, await runJobs('time', jobs, timesTable))}`;
}

const script = (file, ...args) =>
  show(String(execFileSync(process.execPath, [`${import.meta.dirname}/${file}`, ...args])).trim());

/** Each prints as it goes, and returns its figures for the manual. */
const PARTS = {
  main: () => timeJobs('main', main),
  wide: () => timeJobs('wide', wide),
  counts: async () => countsTable(await runJobs('count', main, countsTable)),
  'start-up': async () => `${machine}\n\n${show(await startUp(renderer))}`,
  gifts: () => script('gift.mjs', `--renderer=${renderer}`),
  async node() {
    const jobs = await (await import('./node.mjs')).default();
    show(timesTable(jobs));
    return chartAndTable('node', jobs);
  },
  transcode: () => script('transcode.mjs'),
  sound: () => script('sound.mjs'),
};

/** These do not depend on the browser's renderer. */
const SAME_FOR_ALL = ['counts', 'node', 'transcode', 'sound'];

try {
  console.log(machine);
  for (const part of options.parts?.split(',') ?? (isWhole ? Object.keys(PARTS) : ['main', 'wide'])) {
    if (!PARTS[part]) throw new Error(`No part '${part}'. Use ${Object.keys(PARTS).join(', ')}.`);
    const figures = await PARTS[part]();
    if (isWhole) await writeFigures(SAME_FOR_ALL.includes(part) ? part : `${part}, ${renderer}`, figures);
  }
} finally {
  await browser.close();
}
