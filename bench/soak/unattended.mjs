import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { launchOptions } from '../../scripts/chromium.mjs';

/** Chromium, driven over its bare protocol. Playwright would keep every page visible and its timers fast. */
export function launchUnattended(renderer) {
  const profile = mkdtempSync(join(tmpdir(), 'framepipe-'));
  const { executablePath, args } = launchOptions(renderer);
  const flags = ['--headless', '--no-sandbox', '--remote-debugging-pipe', `--user-data-dir=${profile}`];
  // Compiled code lies in the script heap, and grows for as long as functions keep getting warm.
  const interpreted = '--js-flags=--no-sparkplug --no-maglev --no-opt';
  const child = spawn(executablePath, [...args, ...flags, interpreted], {
    stdio: ['ignore', 'ignore', 'ignore', 'pipe', 'pipe'],
  });
  const [requests, answers] = child.stdio.slice(3);
  const callers = [];
  let unfinished = '';
  answers.setEncoding('utf8').on('data', (text) => {
    const messages = (unfinished + text).split('\0');
    unfinished = messages.pop();
    for (const { id, result, error } of messages.map((message) => JSON.parse(message)))
      callers[id]?.(error ? Promise.reject(new Error(error.message)) : result);
  });
  const send = (method, params, sessionId) =>
    new Promise((resolve) =>
      requests.write(`${JSON.stringify({ id: callers.push(resolve) - 1, method, params, sessionId })}\0`),
    );
  async function close() {
    await Promise.all([once(child, 'exit'), void send('Browser.close')]);
    rmSync(profile, { recursive: true, force: true, maxRetries: 5 });
  }
  return { send, close };
}
