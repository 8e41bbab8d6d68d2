import { defineConfig } from 'vitest/config';

// The built package, as its users meet it.
export default defineConfig({
  cacheDir: '.cache/hosts',
  test: { include: ['test/hosts/*.test.ts'], testTimeout: 300_000, hookTimeout: 300_000 },
});
