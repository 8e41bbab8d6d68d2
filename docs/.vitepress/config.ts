import { defineConfig } from 'vitepress';
import { alias } from '../../scripts/aliases.mjs';
import { h265Source } from './h265-plugin.js';
import { mediaPipeFiles } from './mediapipe-plugin.js';
import { linkToReference } from './reference-links.js';
import { search } from './search.js';
import { manualNav, sidebar } from './sidebar.js';
import { breakLongNames } from './word-breaks.js';

const base = process.env.SITE_BASE ?? '/';

const DEMOS = [
  { text: 'Live room', link: '/demos/room' },
  { text: 'Wall of streams', link: '/demos/wall' },
  { text: 'Video editor', link: '/demos/editor' },
  { text: 'Studio', link: '/demos/studio' },
  { text: 'Depth', link: '/demos/depth' },
  { text: 'Photo editor', link: '/demos/photo' },
  { text: 'Camera', link: '/demos/camera' },
  { text: 'H.265 player', link: '/demos/h265' },
  { text: 'Device check', link: '/demos/device-check' },
];

export default defineConfig({
  title: 'Framepipe',
  description: 'A GPUImage-style filter graph on WebGL2 that fuses chains into single draws.',
  base,
  cacheDir: '../.cache/docs',
  outDir: '../.cache/site',
  // The sidebar goes in one script, and not into every page.
  metaChunk: true,
  head: [['link', { rel: 'icon', href: `${base}logo.svg` }]],
  themeConfig: {
    logo: { src: '/logo.svg', alt: '' },
    nav: [{ text: 'Playground', link: '/demos/playground' }, { text: 'Demos', items: DEMOS }, ...manualNav],
    sidebar,
    notFound: { quote: 'Try the search, or start again from the first page.' },
    outline: [2, 3],
    search: { provider: 'local', options: search },
  },
  transformPageData({ relativePath, frontmatter }) {
    // Its tables need the outline's room.
    if (relativePath === 'performance-figures.md') frontmatter.aside = false;
  },
  markdown: {
    languageAlias: { mjs: 'js' },
    config: (markdown) => markdown.use(breakLongNames).use(linkToReference),
  },
  vue: { template: { compilerOptions: { isCustomElement: (tag) => tag === 'alpha-video' } } },
  vite: {
    resolve: { alias },
    plugins: [h265Source(), mediaPipeFiles()],
    worker: { format: 'es', plugins: () => [h265Source()] },
    // The AAC encoder and the AC-3 decoder are about 1 MB each, and load on first need.
    build: { target: ['safari15.4', 'chrome98', 'firefox115'], chunkSizeWarningLimit: 1200 },
    // Found late, any of these would reload the page under the user.
    optimizeDeps: {
      entries: ['.vitepress/{theme,playground,demos}/**/*.{ts,vue}'],
      esbuildOptions: { target: 'es2022' },
    },
  },
});
