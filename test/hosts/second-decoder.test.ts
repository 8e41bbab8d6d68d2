// The optional H.265 decoder: each bundler builds without it, and finds it once it is installed.
import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import commonjs from '@rollup/plugin-commonjs';
import { nodeResolve } from '@rollup/plugin-node-resolve';
import { rollup } from 'rollup';
import { beforeAll, describe, expect, inject, onTestFinished, test } from 'vitest';
import webpack from 'webpack';
import { serveFolder, useBrowser, viteServer } from './browser.js';
import { createProject, pinned, tool } from './npm.js';

const { folder, tarball, app } = inject('installed');
const open = useBrowser();

const PAGE = `
  import { H265Source } from 'framepipe';
  async function play(name) {
    const source = new H265Source({ decoder: 'wasm', maxBacklog: Infinity });
    let result;
    source.on('error', ({ code, message }) => (result = code + ' ' + message));
    source.push(await (await fetch('/' + name + '.265')).arrayBuffer());
    await source.flush();
    return result ?? source.width > 0;
  }
  Promise.all(['tiles-one-slice-each', 'tiles-one-slice'].map(play)).then((results) => (window.results = results));`;

function writePage(path, script) {
  cpSync('test/fixtures/h265', path, { recursive: true });
  writeFileSync(join(path, 'index.html'), `<!doctype html><script type="module" src="${script}"></script>`);
  return path;
}

const BUNDLERS = {
  async "Vite's development server"(site) {
    const server = await viteServer(site);
    onTestFinished(() => server.close());
    return server.resolvedUrls.local[0];
  },
  async "Vite's build"(site) {
    await tool(site, 'vite', 'build');
    cpSync('test/fixtures/h265', join(site, 'dist'), { recursive: true });
    return serveFolder(join(site, 'dist'));
  },
  async webpack(site) {
    const path = writePage(join(site, 'webpack'), 'main.js');
    const options = { mode: 'production', performance: false, optimization: { minimize: false } };
    const stats = await promisify(webpack)({ ...options, context: site, output: { path } });
    const { errors, warnings } = stats.toJson();
    expect([...errors, ...warnings].map(({ message }) => message)).toEqual([]);
    return serveFolder(path);
  },
  async Rollup(site) {
    const dir = writePage(join(site, 'rollup'), 'index.js');
    const warnings = [];
    const plugins = [nodeResolve({ browser: true }), commonjs()];
    const bundle = await rollup({
      input: join(site, 'src/index.js'),
      plugins,
      onwarn: ({ code }) => warnings.push(code),
    });
    await bundle.write({ dir });
    expect(warnings).not.toContain('UNRESOLVED_IMPORT');
    return serveFolder(dir);
  },
};

describe.for([
  [
    'without it',
    async () => app,
    expect.stringMatching(/^UNSUPPORTED .*tiles.*npm install @yume-chan\/libde265/),
  ],
  ['with it', () => createProject(folder, 'second-decoder', tarball, pinned('@yume-chan/libde265')), true],
])('%s', ([, createApp, outcome]) => {
  let site;
  beforeAll(async () => {
    site = writePage(join(await createApp(), 'h265'), '/src/index.js');
    mkdirSync(join(site, 'src'));
    writeFileSync(join(site, 'src/index.js'), PAGE);
  });

  // Rollup by itself bundles no workers.
  test.for(Object.keys(BUNDLERS).filter((name) => outcome !== true || name !== 'Rollup'))(
    '%s',
    async (name) => {
      const page = await open(await BUNDLERS[name](site));
      await page.waitForFunction(() => 'results' in window);
      expect(await page.evaluate(() => window.results)).toEqual([true, outcome]);
    },
  );
});
