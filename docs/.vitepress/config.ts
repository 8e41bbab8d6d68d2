import { defineConfig } from 'vitepress';
import { alias } from '../../scripts/aliases.mjs';
import { manualNav, sidebar } from './sidebar.js';

export default defineConfig({
  title: 'Framepipe',
  description: 'A GPUImage-style filter graph on WebGL2 that fuses chains into single draws.',
  cacheDir: '../.cache/docs',
  outDir: '../.cache/site',
  head: [['link', { rel: 'icon', href: 'data:,' }]],
  themeConfig: {
    nav: [{ text: 'Playground', link: '/' }, ...manualNav],
    sidebar,
    outline: [2, 3],
    search: { provider: 'local' },
  },
  vite: {
    resolve: { alias },
    build: { target: 'es2022' },
  },
});
