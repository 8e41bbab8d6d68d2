// Writes the recorded figures into the manual: summaries in docs/performance.md, and the rest on a page of their own.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { chart } from './chart.mjs';
import { isMain, recorded, recordedFiles, writeFormatted } from './recorded.mjs';
import { countsTable, headlineTable, timesTable } from './tables.mjs';

const DOCS = join(import.meta.dirname, '../../docs');
const MARKED = /(<!-- figures: (.+?) -->)[^]*?(<!-- end of figures -->)/g;

const RENDERERS = { swiftshader: 'SwiftShader', gl: 'llvmpipe', gpu: 'GPU' };

/** Each chart has the jobs whose names start so, and leaves that start out. */
const CHARTS = {
  effects: ['Effects', /^Effect: /],
  interfaces: ['Ways in and out', /^(Interface|Format): /],
  node: ['Node', /^Node: /],
};

const jobsOf = (group) =>
  recordedFiles()
    .filter((file) => file.startsWith(`${group}/`))
    .map((file) => recorded(file));

function writeCharts() {
  const jobs = [...jobsOf('swiftshader'), ...jobsOf('node')];
  for (const [file, [title, start]] of Object.entries(CHARTS)) {
    const shown = jobs
      .filter(({ name }) => start.test(name))
      .map((job) => ({ ...job, name: job.name.replace(start, '') }));
    writeFileSync(join(DOCS, `performance-${file}.svg`), chart(title, shown));
  }
}

function headline() {
  const columns = Object.entries(RENDERERS)
    .map(([group, title]) => [title, jobsOf(group).filter(({ name }) => isMain(name))])
    .filter(([, jobs]) => jobs.length);
  return headlineTable(Object.fromEntries(columns));
}

function section(title, jobs, toTable) {
  const machines = new Set(jobs.map(({ machine }) => machine));
  return jobs.length ? [`## ${title}`, ...machines, toTable(jobs)] : [];
}

function everyFigure(scripts) {
  return [
    '<!-- Written by bench/report.mjs from bench/recorded. Do not edit. -->',
    '# Benchmark figures',
    '[Performance](performance.md) gives the method, and says what these mean. A ratio is a time over the first in its job.',
    ...Object.entries(RENDERERS).flatMap(([group, title]) => section(title, jobsOf(group), timesTable)),
    ...section('Node', jobsOf('node'), timesTable),
    ...section('GL work', jobsOf('counts'), countsTable),
    ...scripts.flatMap((file) => [`## \`${file.replace('.md', '')}\``, recorded(file)]),
  ].join('\n\n');
}

/** A script's figures go where docs/performance.md marks a place for them, or else with all the others. */
export async function writeManual() {
  const path = join(DOCS, 'performance.md');
  const unplaced = new Set(recordedFiles().filter((file) => file.endsWith('.md')));
  const page = readFileSync(path, 'utf8').replace(MARKED, (_, open, name, close) => {
    unplaced.delete(`${name}.md`);
    const figures = name === 'headline' ? headline() : recorded(`${name}.md`);
    if (!figures) throw new Error(`No figures are recorded for '${name}'.`);
    // The page names its machine once, under Method.
    return `${open}\n\n${figures.replace(/^Chromium .*? cores\. ?/, '')}\n\n${close}`;
  });
  await writeFormatted(path, page);
  await writeFormatted(join(DOCS, 'performance-figures.md'), everyFigure([...unplaced]));
  writeCharts();
}
