// The library as one plain module, for timing in Node. Vite runs in a process of its own: beside its heap,
// each of the garbage collections that large buffers set off would take several times as long as a user's.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { alias } from '../scripts/aliases.mjs';

const root = join(import.meta.dirname, '..');
const outDir = join(root, '.cache', 'bundled');
const input = { core: 'src/index.ts', node: 'src/node/index.ts', filters: 'src/filters/index.ts' };

export async function loadBundled() {
  execFileSync(process.execPath, [import.meta.filename], { stdio: ['ignore', 'ignore', 'inherit'] });
  const load = (name) => import(pathToFileURL(join(outDir, `${name}.js`)));
  return { ...(await load('core')), ...(await load('node')), filters: await load('filters') };
}

if (process.argv[1] === import.meta.filename) {
  const { build } = await import('vite');
  await build({
    root,
    configFile: false,
    resolve: { alias },
    logLevel: 'error',
    build: { ssr: true, outDir, rolldownOptions: { input } },
  });
}
