import { execFile } from 'node:child_process';
import { chmodSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { createHeadlessContext } from 'framepipe/node';
import { build } from 'vite';
import { describe, expect, test, vi } from 'vitest';
import { optional } from '../../src/node/optional.js';
import { expectError } from '../support/graph.js';
import { scratchFolder } from '../support/written.js';

test.for([{ fuze: false }, { gl: {} }, { canvas: {} }])('it refuses the option %o', async (options) => {
  await expectError(() => createHeadlessContext(options), 'INVALID_ARGUMENT', /has no|takes no/);
});

describe('a package that does not load', () => {
  const failing = (message) => () => optional('gl@9', 'Drawing', () => Promise.reject(new Error(message)));

  test('is called missing only when it is', async () => {
    const missing = failing("Cannot find package 'gl' imported from /app/a.js");
    await expectError(missing, 'MISSING_DEPENDENCY', /not installed. Run: npm install gl@9$/);
    for (const reason of ['Could not locate the bindings file', "Cannot find module 'bindings'"])
      await expectError(failing(reason), 'MISSING_DEPENDENCY', new RegExp(`npm rebuild gl \\(${reason}`));
  });
});

test.runIf(process.platform === 'linux')(
  'in worker threads it works or says why, and leaves no Xvfb',
  async () => {
    const folder = scratchFolder();
    symlinkSync(resolve('node_modules'), join(folder, 'node_modules'));
    const output = { entryFileNames: 'node.mjs', chunkFileNames: '[hash].mjs' };
    await build({
      configFile: false,
      logLevel: 'silent',
      build: { ssr: 'src/node/index.ts', outDir: folder, rollupOptions: { output } },
    });
    // It notes the process of each Xvfb that is started.
    writeFileSync(
      join(folder, 'Xvfb'),
      `#!/bin/sh\necho $$ >> ${folder}/pids\nPATH="${process.env.PATH}" exec Xvfb "$@"`,
    );
    chmodSync(join(folder, 'Xvfb'), 0o755);
    writeFileSync(
      join(folder, 'main.mjs'),
      `import { once } from 'node:events';
    import { isMainThread, parentPort, SHARE_ENV, Worker } from 'node:worker_threads';
    import { createHeadlessContext } from './node.mjs';
    const attempt = () => createHeadlessContext().then(() => 'works', (error) => error.code + ' ' + error.message);
    const inWorker = async (env) => (await once(new Worker(new URL(import.meta.url), { env }), 'message'))[0];
    if (!isMainThread) parentPort.postMessage(await attempt());
    else if (process.argv[2] === 'second') await attempt().then(async () => console.log(await inWorker()));
    else console.log(await inWorker(process.argv[2] === 'shared' ? SHARE_ENV : undefined));`,
    );
    const env = { PATH: `${folder}:${process.env.PATH}` };
    const run = async (mode) =>
      (await promisify(execFile)(process.execPath, [join(folder, 'main.mjs'), mode], { env })).stdout;
    expect(await run('plain')).toMatch(/WEBGL_UNAVAILABLE .*SHARE_ENV/);
    expect(await run('shared')).toMatch(/^works/);
    expect(await run('second')).toMatch(/^UNSUPPORTED .*only one thread/);
    const isRunning = (pid) => {
      try {
        return !/\) Z/.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
      } catch {
        return false;
      }
    };
    const pids = readFileSync(join(folder, 'pids'), 'utf8').trim().split('\n');
    await vi.waitFor(() => expect(pids.map(isRunning)).toEqual([false, false, false]), { timeout: 30_000 });
  },
);
