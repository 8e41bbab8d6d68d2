import { readFileSync, rmSync } from 'node:fs';
import typescript from '@rollup/plugin-typescript';
import { h265Worker } from './scripts/h265-worker-plugin.mjs';
import { mangling } from './scripts/mangle.mjs';

const { bin, exports, dependencies, peerDependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
const packages = Object.keys({ ...dependencies, ...peerDependencies });

const input = [...Object.values(exports).flatMap((entry) => entry.default ?? []), bin.framepipe].map((path) =>
  path.replace(/^(\.\/)?dist/, 'src').replace(/js$/, 'ts'),
);

rmSync('dist', { recursive: true, force: true });

// One file for each module, so that a bundler drops each unused filter whole.
export default {
  input,
  output: { dir: 'dist', preserveModules: true, preserveModulesRoot: 'src' },
  external: (id) =>
    id.startsWith('node:') || packages.some((name) => id === name || id.startsWith(`${name}/`)),
  plugins: [
    h265Worker(),
    typescript({ tsconfig: 'tsconfig.build.json', noEmitOnError: true, transformers: mangling(input) }),
  ],
  onwarn(warning) {
    throw new Error(warning.message);
  },
};
