import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import commonjs from '@rollup/plugin-commonjs';
import { nodeResolve } from '@rollup/plugin-node-resolve';
import terser from '@rollup/plugin-terser';
import { ESLint } from 'eslint';
import { rollup } from 'rollup';
import { beforeAll, describe, expect, test } from 'vitest';

describe('the built package', () => {
  beforeAll(
    () =>
      void execFileSync(process.execPath, ['node_modules/rollup/dist/bin/rollup', '--config', '--silent']),
  );

  test('unpacks a frame in Node with no X display, and exits by itself', () => {
    const program = `
      import { capture, FrameSource } from 'framepipe';
      import { alphaMask } from 'framepipe/filters';
      import { createHeadlessContext } from 'framepipe/node';
      const source = new FrameSource({ context: await createHeadlessContext() });
      source.push(Uint8Array.of(128, 64), { format: 'GREY', codedWidth: 2, codedHeight: 1 });
      console.log(String((await capture(source.pipe(alphaMask()))).data));`;
    const env = { ...process.env, DISPLAY: '' };
    const printed = execFileSync(process.execPath, ['--input-type=module', '--eval', program], {
      env,
      timeout: 60_000,
    });
    expect(String(printed).trim()).toBe('128,128,128,128');
  });

  test('its types check in a strict project, with no skipLibCheck, and catch a mistyped parameter', () => {
    const program = `
      import { capture, Display, Movie, Scene, type Target } from 'framepipe';
      import { harrisCornerDetection, sepia } from 'framepipe/filters';
      import { createHeadlessContext } from 'framepipe/node';
      import { AlphaVideo } from 'framepipe/player';
      const context = await createHeadlessContext();
      const tone = (await Movie.open('a.mp4', { context })).pipe(sepia({ intensity: 1 }));
      const target: Target = { receive: ({ framebuffer }) => void capture(framebuffer) };
      tone.addTarget(target).pipe(harrisCornerDetection()).pipe(new Display(new OffscreenCanvas(1, 1)));
      new Scene({ width: 1, height: 1 }).add(await AlphaVideo.open('b.mp4'), { blendMode: 'screen' });
      // @ts-expect-error
      tone.set({ intensty: 1 });`;
    mkdirSync('.cache', { recursive: true });
    writeFileSync('.cache/user.ts', program);
    const flags = ['--ignoreConfig', '--noEmit', '--strict', '--module', 'nodenext', '--target', 'es2022'];
    const { stdout, status } = spawnSync(process.execPath, [
      'node_modules/typescript/bin/tsc',
      ...flags,
      '.cache/user.ts',
    ]);
    expect([String(stdout), status]).toEqual(['', 0]);
  });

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
    expect(shipped.filter((id) => /\/filters\/|mediabunny|json5/.test(id))).toEqual([
      expect.stringMatching(/sepia\.js$/),
    ]);
    // A guard against growth, just above the present size.
    expect(gzipSync(output[0].code).length).toBeLessThan(28_000);
  });
});

test.for([
  ['src/core/abort.ts', '../sinks/capture.js'],
  ['src/filters/luminance.ts', '../sources/picture.js'],
])('the linter stops %s from importing %s', async ([filePath, other]) => {
  const overrideConfig = (await import('typescript-eslint')).default.configs.disableTypeChecked;
  const [{ messages }] = await new ESLint({ overrideConfig }).lintText(`import '${other}';`, { filePath });
  expect(messages).toMatchObject([{ ruleId: 'no-restricted-imports' }]);
});
