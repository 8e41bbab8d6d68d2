import { once } from 'node:events';
import { createServer } from 'node:net';
import { setTimeout } from 'node:timers/promises';
import sharp from 'sharp';

const ARGUMENTS = [
  '--automation',
  '--autoplay-policy=allow',
  '--enable-media-stream=true',
  // Made-up cameras and microphones. No real device is ever opened.
  '--enable-mock-capture-devices=true',
];

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** Drives WebKitGTK's MiniBrowser by WebDriver. It gives the few methods of Puppeteer's `Page` that we use. */
export async function launchWebKit({ start }, { width, height }) {
  const port = await freePort();
  const driver = start('WebKitWebDriver', [`--port=${port}`]);
  await once(driver, 'spawn');
  const address = `http://127.0.0.1:${port}`;
  while (driver.exitCode === null && !(await fetch(`${address}/status`).catch(() => null)))
    await setTimeout(50);

  async function call(path, body) {
    const response = await fetch(address + path, body && { method: 'POST', body: JSON.stringify(body) });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`WebKitWebDriver, ${path}: ${value.error} ${value.message}`);
    return value;
  }
  const { sessionId } = await call('/session', {
    capabilities: { alwaysMatch: { 'webkitgtk:browserOptions': { args: ARGUMENTS } } },
  });
  const session = (path, body) => call(`/session/${sessionId}/${path}`, body);
  // The window has a toolbar above the page.
  await session('window/rect', { width, height: height + 100 });

  await session('timeouts', { script: null });

  return {
    goto: (url) => session('url', { url }),
    evaluate: (script, ...args) =>
      session('execute/sync', { script: `return (${script})(...arguments)`, args }),
    screenshot: async ({ clip: { x, y, width, height } }) =>
      sharp(Buffer.from(await session('screenshot'), 'base64'))
        .extract({ left: x, top: y, width, height })
        .toBuffer(),
    mouse: {
      click(x, y) {
        const press = ['pointerDown', 'pointerUp'].map((type) => ({ type, button: 0 }));
        const actions = [{ type: 'pointerMove', x, y }, ...press];
        return session('actions', { actions: [{ type: 'pointer', id: 'mouse', actions }] });
      },
    },
  };
}
