// npm run test:engines [-- firefox|webkit]
// Runs the browser tests in Firefox and WebKitGTK. Their media stacks crash or stall now and then, and take the
// rest of the run with them, so the files that have not passed are run again in a fresh browser, and named.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { relative } from 'node:path';
import { IN_EVERY_ENGINE } from './engines/test-files.mjs';

const ROUNDS = 3;
/** Longer than any test may take. A browser that reports nothing for this long has hung. */
const SILENCE_MS = 180_000;
const REPORT = '.cache/engine-report.json';

/** Gives the files that did not pass. */
async function runOnce(engine, files) {
  rmSync(REPORT, { force: true });
  const reporters = ['--reporter=verbose', '--reporter=json', `--outputFile.json=${REPORT}`];
  const vitest = spawn(process.execPath, ['node_modules/vitest/vitest.mjs', 'run', ...reporters, ...files], {
    env: { ...process.env, ENGINE: engine },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const watchdog = setTimeout(() => {
    console.error(`${engine} has hung.`);
    vitest.kill();
    setTimeout(() => vitest.kill('SIGKILL'), 10_000).unref();
  }, SILENCE_MS);
  vitest.stdout.on('data', () => watchdog.refresh()).pipe(process.stdout);
  const [status] = await once(vitest, 'exit');
  clearTimeout(watchdog);
  if (status === 0) return [];

  const results = existsSync(REPORT) ? JSON.parse(readFileSync(REPORT, 'utf8')).testResults : [];
  const isOver = (test) => test.status === 'passed' || test.status === 'skipped';
  const passed = results
    .filter(
      ({ status, assertionResults: tests }) => status === 'passed' && tests.length && tests.every(isOver),
    )
    .map(({ name }) => relative('.', name));
  const left = files.filter((file) => !passed.includes(file));
  // An unhandled error fails the run, and belongs to no file.
  return left.length ? left : files;
}

const chosen = process.argv.slice(2);
for (const engine of chosen.length ? chosen : ['firefox', 'webkit']) {
  let left = IN_EVERY_ENGINE;
  for (let round = 1; left.length && round <= ROUNDS; round++) {
    console.log(round === 1 ? `\n${engine}` : `\n${engine}, try ${round}: ${left.join(' ')}`);
    left = await runOnce(engine, left);
  }
  if (left.length) {
    console.error(`Failed in ${engine}: ${left.join(' ')}`);
    process.exitCode = 1;
  }
}
