import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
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
});
