import { spawn, type ChildProcess } from 'node:child_process';
import type { Socket } from 'node:net';
import { FramepipeError } from '../base/errors.js';

interface Xvfb {
  readonly server: ChildProcess;
  readonly display: string;
  hasClient?: boolean;
}

let started: Promise<Xvfb> | undefined;

/** Calls `connect` with `DISPLAY` set to a private Xvfb, which is started once and exits with this process. */
export async function withXvfb<Client>(connect: () => Client | null): Promise<Client | null> {
  const xvfb = await (started ??= start());
  const before = process.env.DISPLAY;
  process.env.DISPLAY = xvfb.display;
  const client = connect();
  xvfb.hasClient ||= !!client;
  if (xvfb.hasClient) return client;
  // Xvfb exits when its last client leaves, so one that never had any would stay for ever.
  xvfb.server.kill();
  started = undefined;
  if (before === undefined) delete process.env.DISPLAY;
  else process.env.DISPLAY = before;
  return null;
}

function start(): Promise<Xvfb> {
  return new Promise((resolve, reject) => {
    const flags = ['-displayfd', '3', '-screen', '0', '64x64x24', '-nolisten', 'tcp', '-terminate'];
    // In a group of its own, or Ctrl-C would end it first, and Xlib would then end this process before it could tidy up.
    const server = spawn('Xvfb', flags, { detached: true, stdio: ['ignore', 'ignore', 'ignore', 'pipe'] });
    const fail = (cause: unknown): void => {
      if (!server.killed) started = undefined;
      const message =
        'headless-gl needs an X display, and Xvfb did not start. Set DISPLAY, or run: apt-get install xvfb';
      reject(new FramepipeError('WEBGL_UNAVAILABLE', message, { cause }));
    };
    server.once('error', fail).once('exit', fail);
    const pipe = server.stdio[3] as Socket;
    pipe.once('data', (number) => {
      pipe.unref();
      server.unref();
      resolve({ server, display: `:${String(number).trim()}` });
    });
  });
}
