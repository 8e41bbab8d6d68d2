// npm run bench [-- options] [-- arguments for a script]
// Prints its figures, and then the ratios that have moved from those in bench/recorded.
//   --renderer=swiftshader|gl|gpu
//   --parts=main,wide,counts,node,start-up   or the name of a script here that prints Markdown, such as gift
//   --only=<part of a job's name>            several may be joined by |
//   --frames=N
//   --filters=<pattern of names>             for the job that times every filter
//   --record                                 keeps the figures of what ran. bench/report.mjs puts them in the manual
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { parseArgs } from 'node:util';
import { openBrowser } from './browser.mjs';
import { changes, printChanges } from './report/changes.mjs';
import { fileOf, isMain, record, recorded } from './report/recorded.mjs';
import { countsTable, timesTable } from './report/tables.mjs';

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    renderer: { type: 'string', default: 'swiftshader' },
    parts: { type: 'string' },
    only: { type: 'string', default: '' },
    frames: { type: 'string' },
    filters: { type: 'string', default: '' },
    record: { type: 'boolean', default: false },
  },
});
const { renderer, only, frames, filters } = options;
const isUsualRenderer = renderer === 'swiftshader';

function refuse(message) {
  console.error(message);
  process.exit(1);
}

if (renderer === 'gl' && process.platform === 'linux' && !process.env.DISPLAY)
  refuse('This renderer needs an X display. Run: xvfb-run -a npm run bench -- --renderer=gl');
if (options.record && filters) refuse('A job is recorded whole, so leave out --filters.');

const isChosen = (name) => only.split('|').some((part) => name.toLowerCase().includes(part.toLowerCase()));
const moved = [];

async function report(file, figures, markdown = figures) {
  console.log(`\n${markdown}`);
  moved.push(...changes(file, recorded(file), figures));
  if (markdown.includes('WRONG')) process.exitCode = 1;
  else if (options.record) await record(file, figures);
}

let opened;
async function browser() {
  if (!opened) console.log((opened = await openBrowser(renderer, filters)).machine);
  return opened;
}

async function runJobs(method, group, toTable, isWanted) {
  const { jobs, machine, call } = await browser();
  for (const [file, name] of jobs.filter(([, name]) => isWanted(name) && isChosen(name))) {
    const job = { name, machine, results: await call(method, file, name, frames && Number(frames)) };
    await report(fileOf(group, name), job, toTable([job]));
  }
}

const reportMarkdown = (part, text) => report(`${part}${isUsualRenderer ? '' : `-${renderer}`}.md`, text);

function runScript(part) {
  const path = `${import.meta.dirname}/${part}.mjs`;
  if (!existsSync(path))
    throw new Error(`No part '${part}'. Use ${Object.keys(PARTS).join(', ')} or a script.`);
  const args = [path, ...(isUsualRenderer ? [] : [`--renderer=${renderer}`]), ...positionals];
  const { status, stdout } = spawnSync(process.execPath, args, { stdio: ['ignore', 'pipe', 'inherit'] });
  if (status !== 0) throw new Error(`${part}.mjs failed.\n${stdout}`);
  return reportMarkdown(part, String(stdout).trim());
}

const PARTS = {
  main: () => runJobs('time', renderer, timesTable, isMain),
  wide: () => runJobs('time', renderer, timesTable, (name) => !isMain(name)),
  counts: () => runJobs('count', 'counts', countsTable, isMain),
  async node() {
    const machine = `Node ${process.versions.node} on llvmpipe, with ${availableParallelism()} cores.`;
    for (const job of await (await import('./node.mjs')).default(only))
      await report(fileOf('node', job.name), { ...job, machine }, timesTable([job]));
  },
  async 'start-up'() {
    const table = await (await import('./start-up.mjs')).default(renderer);
    await reportMarkdown('start-up', `${(await browser()).machine}\n\n${table}`);
  },
};

const SCRIPTS = ['gift', 'live', 'call', 'edit', 'transcode', 'sound'];

function usualParts() {
  if (/^Node:/i.test(only)) return ['node'];
  return isUsualRenderer && !only && !frames && !filters
    ? [...Object.keys(PARTS), ...SCRIPTS]
    : ['main', 'wide'];
}

try {
  for (const part of options.parts?.split(',') ?? usualParts()) await (PARTS[part] ?? runScript)(part);
  printChanges(moved);
} finally {
  await opened?.close();
}
