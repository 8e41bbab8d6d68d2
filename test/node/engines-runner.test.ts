// The runner of `npm run test:engines`, on real runs of vitest.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import { expect, test } from 'vitest';
import { runFiles, runVitest } from '../../scripts/engines/run-files.mjs';
import { scratchFolder } from '../support/written.js';

test('a hang is tried again, and a failed assertion, a stray error or a missing file never passes', async () => {
  const cwd = scratchFolder();
  const bodies = {
    good: `test('a', () => {});`,
    flaky: `test('a', () => expect(isFirst).toBe(false));`,
    hangs: `test('a', () => isFirst && new Promise(() => {}), isFirst ? 10 : 60_000);`,
    both: `test('a', () => expect(isFirst).toBe(false)); test('b', () => new Promise(() => {}), 10);`,
    stray: `test('a', () => (isFirst && Promise.reject(new Error('x')), new Promise((done) => setTimeout(done, 20))));`,
  };
  for (const [name, body] of Object.entries(bodies)) {
    const header = `import fs from 'node:fs'; const isFirst = !fs.existsSync('${name}'); fs.appendFileSync('${name}', '+');`;
    writeFileSync(join(cwd, `${name}.test.js`), header + body);
  }
  writeFileSync(
    join(cwd, 'vitest.config.mjs'),
    'export default { test: { globals: true, isolate: false } };',
  );
  const output = new PassThrough().resume();
  const files = Object.keys(bodies).map((name) => `${name}.test.js`);
  const quiet = () => {};
  const failures = await runFiles(files, (each) => runVitest(each, { cwd, output }), quiet);
  expect(failures.sort()).toEqual(['both.test.js', 'flaky.test.js', 'stray.test.js']);
  const runs = Object.keys(bodies).map((name) => readFileSync(join(cwd, name)).length);
  expect(runs).toEqual([1, 1, 2, 1, 1]);
  expect(await runFiles(['a', 'missing'], () => new Map([['a', 'passed']]), quiet)).toEqual(['missing']);
});
