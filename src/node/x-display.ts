import { spawn } from 'node:child_process';
import type { Socket } from 'node:net';
import { FramepipeError } from '../base/errors.js';

let started: Promise<void> | undefined;

/** Starts a private Xvfb, once, and points `DISPLAY` at it. It exits when this process does. */
export function startXvfb(): Promise<void> {
  return (started ??= new Promise<void>((resolve, reject) => {
    const server = spawn(
      'Xvfb',
      ['-displayfd', '3', '-screen', '0', '64x64x24', '-nolisten', 'tcp', '-terminate'],
      {
        stdio: ['ignore', 'ignore', 'ignore', 'pipe'],
      },
    );
    const fail = (cause: unknown): void => {
      started = undefined;
      const message =
        'headless-gl needs an X display, and Xvfb did not start. Set DISPLAY, or run: apt-get install xvfb';
      reject(new FramepipeError('WEBGL_UNAVAILABLE', message, { cause }));
    };
    server.once('error', fail).once('exit', fail);
    const pipe = server.stdio[3] as Socket;
    pipe.once('data', (display) => {
      process.env.DISPLAY = `:${String(display).trim()}`;
      pipe.unref();
      server.unref();
      resolve();
    });
  }));
}
