import { resolve } from 'node:path';
import { defineConfig } from 'vitest/config';

/** Tests that use public names alone, run again on the build: minifying can break what the source does right. */
const PUBLIC = [
  'alpha-video',
  'define-filter',
  'fusion',
  'gift-player',
  'glsl-helpers',
  'gpu-memory',
  'graph',
  'hdr',
  'mask-sync',
  'movie-writer',
  'pack',
  'pictures',
  'pixel-formats',
  'presets',
  'raw-frames',
  'scene-depth',
  'slots',
  'transition',
];

const alias = [
  { find: /^framepipe$/, replacement: resolve('dist/index.js') },
  { find: /^framepipe\/(.+)$/, replacement: resolve('dist/$1/index.js') },
];

// An install from git builds the package twice, which is slow on a busy machine.
const timeouts = { testTimeout: 1_200_000, hookTimeout: 600_000 };

export default defineConfig({
  cacheDir: '.cache/hosts',
  test: {
    globalSetup: 'test/hosts/install.js',
    maxWorkers: 2,
    projects: [
      { test: { ...timeouts, name: 'installed', include: ['test/hosts/*.test.ts'] } },
      {
        resolve: { alias },
        test: {
          ...timeouts,
          name: 'built',
          include: ['test/hosts/built/*.test.ts', ...PUBLIC.map((name) => `test/node/${name}.test.ts`)],
          server: { deps: { external: [/\/dist\//] } },
        },
      },
    ],
  },
});
