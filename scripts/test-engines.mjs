// npm run test:engines [-- firefox|webkit]
// Runs the browser tests in Firefox and WebKitGTK. Their media stacks crash or stall now and then, and take the
// rest of the run with them, so the files that have not passed are run again in a fresh browser, and named.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { IN_EVERY_ENGINE } from './engines/test-files.mjs';

const TRIES = 3;
/** Longer than any test may take. A browser that reports nothing for this long has hung. */
const SILENCE_MS = 180_000;

/** Says of each file that was begun whether it passed. */
async function runOnce(engine, files) {
  const reporters = ['--reporter=verbose', '--reporter=./scripts/engines/progress-reporter.mjs'];
  const vitest = spawn(process.execPath, ['node_modules/vitest/vitest.mjs', 'run', ...reporters, ...files], {
    env: { ...process.env, ENGINE: engine },
    stdio: ['ignore', 'pipe', 'inherit', 'ipc'],
  });
  const watchdog = setTimeout(() => {
    console.error(`${engine} has hung.`);
    vitest.kill();
    setTimeout(() => vitest.kill('SIGKILL'), 10_000).unref();
  }, SILENCE_MS);
  vitest.stdout.on('data', () => watchdog.refresh()).pipe(process.stdout);
  const results = new Map();
  vitest.on('message', ({ file, passed }) => files.includes(file) && results.set(file, passed));
  const [status] = await once(vitest, 'exit');
  clearTimeout(watchdog);
  if (status === 0) return new Map(files.map((file) => [file, true]));
  // A browser that does not start, or an unhandled error, fails the run and belongs to no file.
  return [...results.values()].includes(false) ? results : new Map(files.map((file) => [file, false]));
}

async function runAll(engine) {
  const failures = new Map(IN_EVERY_ENGINE.map((file) => [file, 0]));
  console.log(`\n${engine}`);
  while (failures.size) {
    for (const [file, passed] of await runOnce(engine, [...failures.keys()])) {
      if (passed) failures.delete(file);
      else {
        failures.set(file, failures.get(file) + 1);
        console.error(`${file} did not pass in ${engine}, on try ${failures.get(file)} of ${TRIES}.`);
      }
    }
    if ([...failures.values()].includes(TRIES)) return false;
  }
  return true;
}

const chosen = process.argv.slice(2);
for (const engine of chosen.length ? chosen : ['firefox', 'webkit'])
  if (!(await runAll(engine))) process.exitCode = 1;
