import { findChromium } from './find-programs.mjs';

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
