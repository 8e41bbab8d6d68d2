import { gzipSync } from 'node:zlib';
import commonjs from '@rollup/plugin-commonjs';
import { nodeResolve } from '@rollup/plugin-node-resolve';
import terser from '@rollup/plugin-terser';
import { rollup } from 'rollup';
import { expect, test } from 'vitest';

test('a page with one filter ships no other', async () => {
  const page = `
      import { Display, Picture } from '${process.cwd()}/dist/index.js';
      import { sepia } from '${process.cwd()}/dist/filters/index.js';
      (await Picture.load('a.jpg')).pipe(sepia()).pipe(new Display(document.querySelector('canvas')));`;
  const entry = {
    name: 'page',
    resolveId: (id) => (id === 'page' ? id : null),
    load: (id) => (id === 'page' ? page : null),
  };
  const bundle = await rollup({
    input: 'page',
    logLevel: 'silent',
    plugins: [entry, nodeResolve({ browser: true }), commonjs(), terser()],
  });
  const { output } = await bundle.generate({});
  const shipped = output.flatMap(({ modules = {} }) =>
    Object.keys(modules).filter((id) => modules[id].renderedLength),
  );
  expect(shipped.filter((id) => /dist\/filters\/|mediabunny|json5|capabilities/.test(id))).toEqual([
    expect.stringMatching(/sepia\.js$/),
  ]);
  // A guard against growth, just above the present size.
  const atStart = output.filter((chunk) => chunk === output[0] || output[0].imports.includes(chunk.fileName));
  expect(gzipSync(atStart.map(({ code }) => code).join('\n')).length).toBeLessThan(32_400);
});
