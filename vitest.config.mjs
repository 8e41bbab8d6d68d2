import { playwright } from '@vitest/browser-playwright';
import { defineConfig } from 'vitest/config';
import { alias } from './scripts/aliases.mjs';
import { launchOptions } from './scripts/chromium.mjs';
import { commands } from './test/support/browser-commands.js';

export default defineConfig({
  cacheDir: '.cache/tests',
  resolve: { alias },
  optimizeDeps: { include: ['@mediabunny/aac-encoder', 'eventemitter3', 'gl-matrix', 'json5', 'mediabunny'] },
  test: {
    testTimeout: 120_000,
    hookTimeout: 120_000,
    projects: [
      // Only one thread of a process may load headless-gl.
      { extends: true, test: { name: 'node', include: ['test/node/**/*.test.ts'], pool: 'forks' } },
      {
        extends: true,
        test: {
          name: 'browser',
          include: ['test/browser/**/*.test.ts'],
          fileParallelism: false,
          sequence: { groupOrder: 1 },
          browser: {
            enabled: true,
            headless: true,
            screenshotFailures: false,
            viewport: { width: 1280, height: 720 },
            provider: playwright({ launchOptions: launchOptions(process.env.RENDERER) }),
            instances: [{ browser: 'chromium' }],
            commands,
          },
        },
      },
    ],
  },
});
