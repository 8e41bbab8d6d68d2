// Builds the file for a plain <script> tag from `dist`, and lists the licences of all that the package holds.
import { readdirSync, readFileSync } from 'node:fs';
import { relative, resolve, sep } from 'node:path';
import commonjs from '@rollup/plugin-commonjs';
import { nodeResolve } from '@rollup/plugin-node-resolve';
import terser from '@rollup/plugin-terser';

const ENTRY = resolve('dist/framepipe.js');
const NOTICES = 'THIRD-PARTY-LICENSES.txt';
const { version } = JSON.parse(readFileSync('package.json', 'utf8'));

/** The address of a file of `dist`, wherever the script is served from. */
const urlOf = (file) => `new URL('${relative('dist', file).replaceAll(sep, '/')}', scriptUrl).href`;

const script = {
  name: 'script',
  resolveId: (id) => (id === ENTRY ? id : null),
  load: (id) =>
    id === ENTRY
      ? `export * from './index.js';
export * as filters from './filters/index.js';
export * as player from './player/index.js';
export * as shaders from './shaders/index.js';`
      : null,
  intro: `const scriptUrl = globalThis.document?.currentScript?.src || globalThis.location?.href;`,
  resolveImportMeta: (property, { moduleId }) => (property === 'url' ? urlOf(moduleId) : null),
  // The H.265 decoder stays in files of its own, which load on first need.
  transform: (code, id) =>
    code.replace(/'([^']*\/inline-worker\.js)'/, (_, path) => urlOf(resolve(id, '..', path))),
};

function noticeOf(name, file) {
  const folder = `node_modules/${name}`;
  const { version, license } = JSON.parse(readFileSync(`${folder}/package.json`, 'utf8'));
  const text = readFileSync(`${folder}/${readdirSync(folder).find((each) => /^licen[cs]e/i.test(each))}`);
  return `${name} ${version} (${license}), in ${file}. Its source is the npm package of that name.\n\n${text}`;
}

const notices = {
  name: 'notices',
  generateBundle(_, bundle) {
    const names = Object.values(bundle)
      .flatMap(({ moduleIds }) => moduleIds)
      .flatMap((id) => /.*node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(id.replaceAll(sep, '/'))?.[1] ?? []);
    const all = [
      "See also the package's NOTICE.md, for the LGPL code of its dependencies and for the H.265 and AAC patents.",
      noticeOf('@hevcjs/core', 'sources/h265, with faults in transform skip and SAO corrected'),
      ...[...new Set(names)].sort().map((name) => noticeOf(name, 'framepipe.min.js')),
    ];
    this.emitFile({ type: 'asset', fileName: NOTICES, source: all.join(`\n${'='.repeat(80)}\n\n`) });
  },
};

export default {
  input: ENTRY,
  context: 'globalThis',
  output: { file: 'dist/framepipe.min.js', format: 'iife', name: 'Framepipe', inlineDynamicImports: true },
  // It holds code of FFmpeg's under the LGPL. Without it, sound in an MP4 falls back to Opus.
  external: ['@mediabunny/aac-encoder'],
  plugins: [
    script,
    nodeResolve({ browser: true }),
    commonjs(),
    notices,
    // Compressing too would take twice as long, and save little once gzipped.
    terser({
      compress: false,
      format: { comments: false, preamble: `/*! Framepipe ${version}, MIT. See ${NOTICES}. */` },
    }),
  ],
  onwarn(warning) {
    if (!(warning.code === 'CIRCULAR_DEPENDENCY' && warning.ids[0].includes('node_modules')))
      throw new Error(warning.message);
  },
};
