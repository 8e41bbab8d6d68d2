// Servers on loopback, for the tests and the benchmark of live streams.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { WebSocketServer } from 'ws';

const CORS = { 'Access-Control-Allow-Origin': '*' };

/**
 * A server that does as it is told. `answer` is given each viewer, over HTTP or a WebSocket, and its number. A viewer
 * has `send`, `play`, `end` and `cut`, and over HTTP the `request` and `response`.
 */
export async function serveStream(answer) {
  const viewers = [];
  const server = createServer((request, response) => {
    const send = (bytes) => {
      if (!response.headersSent) response.writeHead(200, CORS);
      response.write(bytes);
    };
    admit({ request, response, send, end: () => response.end(), cut: () => response.destroy() }, response);
  });
  new WebSocketServer({ server }).on('connection', (socket, request) => {
    const send = (bytes) => socket.send(bytes);
    admit({ request, send, end: () => socket.close(), cut: () => socket.terminate() }, socket);
  });
  function admit(viewer, connection) {
    connection.on('close', () => (viewer.isGone = true));
    viewer.play = (pieces, options) => play(viewer, pieces, options);
    viewer.at = performance.now();
    void answer(viewer, viewers.push(viewer) - 1);
  }
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${server.address().port}/live`;
  function close() {
    for (const viewer of viewers) viewer.cut();
    server.close().closeAllConnections();
  }
  return { url, socketUrl: url.replace('http', 'ws'), viewers, close };
}

/** Sends each piece at its time. Those before `from` seconds go at once. `before` may hold a piece up. */
async function play(viewer, pieces, { from = 0, before } = {}) {
  const start = performance.now() - from * 1e3;
  for (const piece of pieces) {
    const wait = start + piece.time * 1e3 - performance.now();
    if (wait > 0) await sleep(wait);
    await before?.(piece);
    if (viewer.isGone) return;
    viewer.send(piece.bytes);
  }
}

/** Starts ffmpeg. `stop` resolves once it has gone. */
export function startFfmpeg(args, options) {
  const child = spawn('ffmpeg', ['-v', 'fatal', '-nostdin', ...args], {
    stdio: ['ignore', 'pipe', 'inherit'],
    ...options,
  });
  const closed = once(child, 'close');
  return { stdout: child.stdout, stop: () => (child.kill('SIGKILL'), child.stdout.resume(), closed) };
}

async function freePorts(count) {
  const servers = Array.from({ length: count }, () => createServer().listen(0, '127.0.0.1'));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const ports = servers.map((server) => server.address().port);
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return ports;
}

/** Node-Media-Server, in a process of its own. It takes RTMP, gives HTTP-FLV and WS-FLV, and serves `folder` at /files. */
export async function startMediaServer() {
  const [http, rtmp] = await freePorts(2);
  const folder = mkdtempSync(join(tmpdir(), 'framepipe-'));
  const config = {
    ...{ bind: '127.0.0.1', http: { port: http }, rtmp: { port: rtmp }, webadmin: { enable: false } },
    ...{ static: { router: '/files', root: folder }, store: { path: join(folder, 'store') } },
  };
  const script = `new (require('node-media-server'))(${JSON.stringify(config)}).run();
    process.stdin.on('end', process.exit).resume();`;
  const cwd = fileURLToPath(new URL('../..', import.meta.url));
  const child = spawn(process.execPath, ['-e', script], { cwd, stdio: ['pipe', 'ignore', 'inherit'] });
  const origin = `http://127.0.0.1:${http}`;
  while (!(await fetch(origin).catch(() => {}))) {
    if (child.exitCode !== null) throw new Error('Node-Media-Server did not start.');
    await sleep(50);
  }
  async function close() {
    await (child.kill('SIGKILL'), once(child, 'close'));
    rmSync(folder, { recursive: true });
  }
  return { origin, rtmp: `rtmp://127.0.0.1:${rtmp}`, folder, close };
}
