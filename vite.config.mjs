import { defineConfig } from 'vite';
import { alias } from './scripts/aliases.mjs';

// Serves the demo pages, straight from the source.
export default defineConfig({
  root: 'demo',
  publicDir: '../docs/public',
  appType: 'mpa',
  cacheDir: '../.cache/demo',
  resolve: { alias },
});
