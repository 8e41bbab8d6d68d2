import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

export function findProgram(...names) {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

/** Set `CHROMIUM` to use a browser that is not on the path. */
export function findChromium() {
  return process.env.CHROMIUM ?? findProgram('chromium', 'chromium-browser', 'google-chrome');
}

export function findFirefox() {
  return process.env.FIREFOX ?? findProgram('firefox-esr', 'firefox');
}

const RENDERERS = {
  swiftshader: ['--use-angle=swiftshader', '--enable-unsafe-swiftshader'],
  // Mesa, which is llvmpipe where there is no GPU. It needs an X display.
  gl: ['--use-angle=gl', '--ignore-gpu-blocklist'],
  gpu: ['--enable-gpu', '--ignore-gpu-blocklist'],
};

/** Playwright's launch options. */
export function launchOptions(renderer = 'swiftshader') {
  if (!RENDERERS[renderer])
    throw new Error(`No renderer '${renderer}'. Use ${Object.keys(RENDERERS).join(', ')}.`);
  return {
    executablePath: findChromium(),
    args: [
      ...RENDERERS[renderer],
      '--disable-background-networking',
      '--disable-component-update',
      '--disable-sync',
      '--disable-quic',
      '--no-first-run',
      // Two made-up cameras and a microphone, allowed without asking. No real device is ever opened.
      '--use-fake-device-for-media-stream=device-count=2',
      '--use-fake-ui-for-media-stream',
    ],
  };
}
