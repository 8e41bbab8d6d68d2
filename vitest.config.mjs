import { playwright } from '@vitest/browser-playwright';
import { defineConfig } from 'vitest/config';
import { alias } from './scripts/aliases.mjs';
import { launchOptions } from './scripts/chromium.mjs';
import { engineProvider } from './scripts/engines/provider.mjs';
import { commands } from './test/support/browser-commands.js';

/** The files of test/browser that run in Firefox and WebKit too. */
const IN_EVERY_ENGINE = [
  'alpha-video-element',
  'camera',
  'capabilities',
  'color',
  'context-loss',
  'display',
  'display-layout',
  'gift-player',
  'h265-source',
  'main-job',
  'measure',
  'movie',
  'recording',
  'scene',
  'shaders',
  'slot-text',
  'sources',
  'stream',
];

function inBrowser(browser, provider, files) {
  return {
    extends: true,
    test: {
      name: 'browser',
      include: files.map((file) => `test/browser/${file}.test.ts`),
      fileParallelism: false,
      sequence: { groupOrder: 1 },
      browser: {
        enabled: true,
        headless: true,
        screenshotFailures: false,
        viewport: { width: 1280, height: 720 },
        provider,
        instances: [{ browser }],
        commands,
      },
    },
  };
}

const { ENGINE, RENDERER } = process.env;

export default defineConfig({
  cacheDir: '.cache/tests',
  resolve: { alias },
  optimizeDeps: { include: ['@mediabunny/aac-encoder', 'eventemitter3', 'gl-matrix', 'json5', 'mediabunny'] },
  test: {
    testTimeout: 120_000,
    hookTimeout: 120_000,
    projects: ENGINE
      ? [inBrowser(ENGINE, engineProvider(), IN_EVERY_ENGINE)]
      : [
          // Only one thread of a process may load headless-gl.
          { extends: true, test: { name: 'node', include: ['test/node/**/*.test.ts'], pool: 'forks' } },
          inBrowser('chromium', playwright({ launchOptions: launchOptions(RENDERER) }), ['**/*']),
        ],
  },
});
