import { fileURLToPath } from 'node:url';
import { patchedBinaryPath } from './h265-binary.mjs';

const src = fileURLToPath(new URL('../src', import.meta.url));

/** Lets the demo, the tests and the benchmark import the source by the names that users import. */
export const alias = [
  { find: /^framepipe$/, replacement: `${src}/index.ts` },
  { find: /^framepipe\/(.+)$/, replacement: `${src}/$1/index.ts` },
  { find: '#libde265', replacement: `${src}/../peers/libde265.development.js` },
  { find: '#h265-binary', replacement: `${patchedBinaryPath()}?url&inline` },
];
