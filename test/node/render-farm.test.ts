// The command line as a program, under the manual's example for BullMQ.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, readdirSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:net';
import { delimiter, join, resolve } from 'node:path';
import { build } from 'vite';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { alias } from '../../scripts/aliases.mjs';
import { numberOf, upTo } from '../support/numbered.js';
import { makeProject } from '../support/project.js';
import { decodeFrames, probe, scratchFolder } from '../support/written.js';

const outDir = resolve('.cache/cli');
const BIN = join(outDir, 'bin.js');

beforeAll(async () => {
  await build({
    configFile: false,
    resolve: { alias },
    logLevel: 'error',
    build: { ssr: 'src/cli/bin.ts', outDir },
  });
  chmodSync(BIN, 0o755);
});

/** In a process group of its own, which `kill` signals whole, as a terminal or a failing machine would. */
function start(command, args, env) {
  const child = spawn(command, args, {
    env: { ...process.env, ...env },
    detached: true,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const exited = once(child, 'close').then(([code]) => code);
  let text = '';
  child.stdout.on('data', (chunk) => (text += chunk));
  const kill = (signal = 'SIGKILL') =>
    (child.exitCode ?? child.signalCode) === null && process.kill(-child.pid, signal);
  onTestFinished(() => (kill('SIGTERM'), exited));
  return { exited, kill, said: () => text };
}

const eventually = (read) => expect.poll(read, { timeout: 100_000 });

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

test('Ctrl-C ends a render with 130, and leaves no file', async () => {
  const { project, folder, at } = makeProject('"width":64', '"duration":100000,"width":64');
  const before = readdirSync(folder);
  const render = start(BIN, ['render', project, '-o', at('film.mp4')]);
  await eventually(() => readdirSync(folder, { recursive: true }).join()).toMatch(/\.part/);
  render.kill('SIGINT');
  expect([await render.exited, readdirSync(folder)]).toEqual([130, before]);
});

test('a render is spread over workers, and survives one that is killed', async () => {
  const { project, at } = makeProject();
  const [port, scratch] = [await freePort(), scratchFolder()];
  const redis = start('redis-server', [
    '--port',
    port,
    '--bind',
    '127.0.0.1',
    '--save',
    '',
    '--dir',
    scratch,
  ]);
  await eventually(redis.said).toMatch(/Ready to accept/);
  symlinkSync(BIN, join(scratch, 'framepipe'));
  const env = {
    PATH: scratch + delimiter + process.env.PATH,
    REDIS_URL: `redis://127.0.0.1:${port}`,
    RANGE_FRAMES: 16,
    LOCK_MS: 2000,
  };
  const farm = (...args) => start(process.execPath, ['./examples/render-farm.mjs', ...args], env);

  const doomed = farm('work');
  const client = farm(project, at('film.mp4'));
  await eventually(doomed.said).toMatch(/Rendering/);
  doomed.kill();
  await doomed.exited;
  const survivor = farm('work');
  expect(await client.exited).toBe(0);
  expect(survivor.said()).toContain(doomed.said().trim().split('\n').at(-1));
  expect(decodeFrames(at('film.mp4')).map((frame) => numberOf(frame))).toEqual(
    upTo(30).map((index) => 10 + index),
  );
  expect(probe(at('film.mp4')).audio.codec_name).toBe('aac');
});
