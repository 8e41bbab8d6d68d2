import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';
import { alias } from '../../scripts/aliases.mjs';

// Chromium drives the built site, one page at a time.
export default defineConfig({
  root: fileURLToPath(new URL('../..', import.meta.url)),
  cacheDir: '.cache/site-tests',
  resolve: { alias },
  test: {
    name: 'site',
    include: ['test/site/*.test.ts'],
    globalSetup: 'test/site/build-site.js',
    fileParallelism: false,
    testTimeout: 300_000,
    hookTimeout: 120_000,
  },
});
