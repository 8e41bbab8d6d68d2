import { playwright } from '@vitest/browser-playwright';
import { defineConfig } from 'vitest/config';
import { alias } from './scripts/aliases.mjs';
import { launchOptions } from './scripts/chromium.mjs';
import { engineProvider } from './scripts/engines/provider.mjs';
import { IN_EVERY_ENGINE } from './scripts/engines/test-files.mjs';
import { commands } from './test/support/browser-commands.js';

export function inBrowser(browser, provider, include) {
  return {
    extends: true,
    test: {
      name: 'browser',
      include,
      fileParallelism: false,
      sequence: { groupOrder: 1 },
      browser: {
        enabled: true,
        headless: true,
        connectTimeout: 150_000,
        screenshotFailures: false,
        viewport: { width: 1280, height: 720 },
        provider,
        instances: [{ browser }],
        commands,
      },
    },
  };
}

// `ENGINE=firefox` or `webkit` runs the browser tests there instead.
const { ENGINE, RENDERER } = process.env;

export default defineConfig({
  cacheDir: '.cache/tests',
  resolve: { alias },
  optimizeDeps: {
    include: [
      '@mediabunny/aac-encoder',
      '@yume-chan/libde265',
      'bezier-easing',
      'eventemitter3',
      'fflate',
      'gl-matrix',
      'json5',
      'lottie-web/build/player/lottie_light_canvas.js',
      'mediabunny',
      'pixi.js',
      'three',
    ],
  },
  test: {
    testTimeout: 120_000,
    hookTimeout: 120_000,
    projects: ENGINE
      ? [inBrowser(ENGINE, engineProvider(), IN_EVERY_ENGINE)]
      : [
          // Only one thread of a process may load headless-gl.
          {
            extends: true,
            test: { name: 'node', include: ['test/node/**/*.test.ts'], pool: 'forks', maxWorkers: 2 },
          },
          inBrowser('chromium', playwright({ launchOptions: launchOptions(RENDERER) }), [
            'test/browser/**/*.test.ts',
          ]),
        ],
  },
});
