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

/** The bundled decoder's is a classic script, so that it can start from a `blob:` URL too. */
async function bundleWorker(name, format) {
  const bundle = await rollup({
    input: resolve('src/media/h265', name),
    external: ['#libde265'],
    plugins: [workerModules, terser()],
  });
  return (await bundle.generate({ format })).output[0].code;
}

/**
 * Builds the H.265 worker as one file that needs no other, and as a module that starts the same code from a
 * `blob:` URL. The second decoder's worker keeps its import of the optional peer. For the source, Vite does all
 * this by itself.
 */
export function h265Worker() {
  let code;
  return {
    name: 'h265-worker',
    async buildStart() {
      const banner = `/*! Holds the H.265 decoder of @hevcjs/core, with faults in transform skip and SAO corrected.\n\n${LICENCE}*/`;
      code = `${banner}\n${await bundleWorker('worker.ts', 'iife')}`;
      const second = await bundleWorker('libde265-worker.ts', 'es');
      this.emitFile({ type: 'asset', fileName: 'media/h265/libde265-worker.js', source: second });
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
