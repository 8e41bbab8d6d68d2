import { readFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import terser from '@rollup/plugin-terser';
import { rollup } from 'rollup';
import ts from 'typescript';
import { patchedBinaryPath } from './h265-binary.mjs';

/** Where in `dist` the worker lies. People who serve the script themselves copy it from there. */
const FOLDER = 'sources/h265';
const INLINE_WORKER = resolve('src', FOLDER, 'inline-worker.js');
const LICENCE = readFileSync('node_modules/@hevcjs/core/LICENSE', 'utf8');

/** Loads the worker's own modules, whose types the main build checks, and its binary as a `data:` URL. */
const workerModules = {
  name: 'worker-modules',
  resolveId: (id, importer) =>
    id === '#h265-binary'
      ? patchedBinaryPath()
      : importer && resolve(dirname(importer), id.replace(/\.js$/, '.ts')),
  load: (id) =>
    id.endsWith('.wasm')
      ? `export default 'data:application/wasm;base64,${readFileSync(id, 'base64')}';`
      : ts.transpile(readFileSync(id, 'utf8'), { target: 'es2022', module: 'es2022' }),
};

async function bundleWorker() {
  const bundle = await rollup({
    input: resolve('src/media/h265/worker.ts'),
    plugins: [workerModules, terser()],
  });
  const [{ code }] = (await bundle.generate({ format: 'iife' })).output;
  return `/*! Holds the H.265 decoder of @hevcjs/core, with two constants corrected.\n\n${LICENCE}*/\n${code}`;
}

/**
 * Builds the H.265 worker as one file that needs no other, and as a module that starts the same code from a
 * `blob:` URL. For the source, Vite does both by itself.
 */
export function h265Worker() {
  let code;
  return {
    name: 'h265-worker',
    async buildStart() {
      code = await bundleWorker();
      this.emitFile({ type: 'asset', fileName: `${FOLDER}/worker.js`, source: code });
      this.emitFile({ type: 'asset', fileName: `${FOLDER}/LICENSE-hevcjs.txt`, source: LICENCE });
    },
    transform: (source) => source.replace("new URL('./worker.js'", `new URL('../../${FOLDER}/worker.js'`),
    resolveId: (id) => (id.endsWith('?worker&inline') ? INLINE_WORKER : null),
    load: (id) =>
      id === INLINE_WORKER
        ? `const code = ${JSON.stringify(code)};
let url;
export default function InlineWorker() {
  return new Worker((url ??= URL.createObjectURL(new Blob([code], { type: 'text/javascript' }))));
}`
        : null,
  };
}
