import { defineProject } from 'vitest/config';

// Chromium drives the built site, one page at a time.
export default defineProject({
  root: new URL('../..', import.meta.url).pathname,
  test: {
    name: 'site',
    include: ['test/site/*.test.ts'],
    globalSetup: 'test/support/build-site.js',
    fileParallelism: false,
    sequence: { groupOrder: 2 },
    testTimeout: 300_000,
    hookTimeout: 120_000,
  },
});
