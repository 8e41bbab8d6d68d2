import { execFileSync } from 'node:child_process';
import { preview } from 'vite';

/** Builds the site once for all its tests, and serves the files as they are. Set `SITE` to test one that is running. */
export default async function buildSite({ provide }) {
  if (process.env.SITE) return provide('site', process.env.SITE);
  const outDir = '.cache/tested-site';
  // Below the root, a path that forgets the base leads nowhere.
  const base = '/framepipe/';
  const node = (...args) =>
    execFileSync(process.execPath, args, {
      env: { ...process.env, NODE_ENV: 'production', SITE_BASE: base },
    });
  node('scripts/make-reference.mjs');
  node('node_modules/vitepress/bin/vitepress.js', 'build', 'docs', '--outDir', outDir);
  const server = await preview({
    configFile: false,
    base,
    appType: 'mpa',
    build: { outDir },
    preview: { host: '127.0.0.1', port: 0 },
  });
  provide('site', server.resolvedUrls.local[0]);
  return () => server.close();
}
