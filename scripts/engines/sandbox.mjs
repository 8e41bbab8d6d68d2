import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** A home folder and an X display for one run of a browser, and the programs started in them. */
export async function createSandbox() {
  const home = mkdtempSync(join(tmpdir(), 'framepipe-'));
  const env = {
    PATH: process.env.PATH,
    LANG: 'C.UTF-8',
    HOME: home,
    XDG_RUNTIME_DIR: home,
    // Has Mesa's software renderer filter textures in floats, as a GPU does, and not in bytes.
    GALLIVM_PERF: 'no_aos_sampling',
  };
  const programs = [];

  /** Each leads a process group, so that its helpers end with it. */
  function start(program, args, ...pipes) {
    const output = process.env.BROWSER_LOG ? 'inherit' : 'ignore';
    const child = spawn(program, args, { env, detached: true, stdio: ['ignore', output, output, ...pipes] });
    programs.push(child);
    return child;
  }

  function close() {
    process.off('exit', close);
    for (const { pid } of programs.splice(0).reverse()) {
      try {
        // Xvfb removes its socket if it is asked to go. A browser that has hung must be made to.
        process.kill(-pid, pid === display.pid ? 'SIGTERM' : 'SIGKILL');
      } catch {
        // It has gone already.
      }
    }
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  }

  process.on('exit', close);
  const display = start(
    'Xvfb',
    ['-displayfd', '3', '-screen', '0', '1600x1000x24', '-nolisten', 'tcp'],
    'pipe',
  );
  await once(display, 'spawn');
  env.DISPLAY = `:${String(await once(display.stdio[3], 'data')).trim()}`;
  return { home, env, start, adopt: (child) => programs.push(child), close };
}
