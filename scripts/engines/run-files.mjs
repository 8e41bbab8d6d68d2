import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { relative } from 'node:path';
import { fileURLToPath } from 'node:url';

const TRIES = 3;
/** Longer than any test may take. A browser that reports nothing for this long has hung. */
const SILENCE_MS = 180_000;
const VITEST = fileURLToPath(new URL('../../node_modules/vitest/vitest.mjs', import.meta.url));
const REPORTER = fileURLToPath(new URL('progress-reporter.mjs', import.meta.url));

/** Gives the state of each file that was begun. */
export async function runVitest(files, { env, cwd = '.', output = process.stdout } = {}) {
  const vitest = spawn(
    process.execPath,
    [VITEST, 'run', '--reporter=verbose', `--reporter=${REPORTER}`, ...files],
    { cwd, env: { ...process.env, ...env }, stdio: ['ignore', 'pipe', 'pipe', 'ipc'] },
  );
  const watchdog = setTimeout(() => {
    output.write('The browser has hung.\n');
    vitest.kill();
    setTimeout(() => vitest.kill('SIGKILL'), 10_000).unref();
  }, SILENCE_MS);
  vitest.stdout.on('data', () => watchdog.refresh()).pipe(output, { end: false });
  vitest.stderr.pipe(output, { end: false });
  const states = new Map();
  vitest.on('message', ({ file, state }) => {
    const name = file.startsWith('/') ? relative(cwd, file) : file;
    if (states.get(name) !== 'failed') states.set(name, state);
  });
  const [[status]] = await Promise.all([once(vitest, 'exit'), once(vitest, 'disconnect')]);
  clearTimeout(watchdog);
  // Something went wrong that belongs to no file, so none of them is known to be good.
  const isUnexplained = status !== 0 && files.every((file) => states.get(file) === 'passed');
  return isUnexplained
    ? new Map(files.map((file) => [file, vitest.killed ? 'unfinished' : 'failed']))
    : states;
}

/**
 * Runs `files` until each has passed or failed, and gives those that did not pass. Only a file that a crash or a
 * hang left unfinished is tried again. The exit status alone passes none: each must be reported as passed.
 */
export async function runFiles(files, run, log = console.error) {
  const tries = new Map(files.map((file) => [file, 0]));
  const failures = new Set();
  while (tries.size) {
    const waiting = [...tries.keys()];
    const states = await run(waiting);
    // A file that was never reached loses no try, unless the browser reached none.
    const begun = waiting.filter((file) => states.has(file));
    for (const [file, state] of states) if (state === 'failed') failures.add(file);
    for (const file of begun.length ? begun : waiting) {
      tries.set(file, tries.get(file) + 1);
      if (states.get(file) !== 'passed' && !failures.has(file)) {
        log(`${file} did not finish, on try ${tries.get(file)} of ${TRIES}.`);
        if (tries.get(file) < TRIES) continue;
        failures.add(file);
      }
      tries.delete(file);
    }
  }
  return [...failures];
}
