import { capture, defineFilter, Display, Scene } from 'framepipe';
import { expect, test } from 'vitest';
import { maxDifference } from '../support/compare.js';
import { expectError, growth } from '../support/graph.js';
import { flat, letterF, noise, paint, premultiplied } from '../support/images.js';
import { canvasWith, createCanvas, pixelsOf, setUp } from '../support/page.js';
import { event } from '../support/waiting.js';

const CSS_MODES =
  'normal multiply screen overlay darken lighten color-dodge color-burn hard-light soft-light difference exclusion hue saturation color luminosity';

test("each CSS mode, with opacity, is within 3 levels of the browser's 2D canvas", async () => {
  const { context, picture } = setUp();
  const alpha = (next) => [0, 0.3, 0.7, 1, 1][Math.floor(next() * 5)];
  const [base, top] = [1, 2].map((seed) => canvasWith(noise(32, 32, { seed, alpha })));
  const scene = new Scene({ context, width: 36, height: 36 });
  scene.add(await picture(base));
  const layer = scene.add(await picture(top), { x: 4, y: 2 });
  for (const blendMode of CSS_MODES.split(' ')) {
    for (const opacity of [1, 0.6]) {
      const reference = createCanvas(36, 36).getContext('2d');
      reference.drawImage(base, 0, 0);
      reference.globalCompositeOperation = blendMode === 'normal' ? 'source-over' : blendMode;
      reference.globalAlpha = opacity;
      reference.drawImage(top, 4, 2);
      layer.set({ blendMode, opacity });
      const drawn = await capture(scene, { premultiplied: true });
      expect(maxDifference(drawn, premultiplied(pixelsOf(reference.canvas))), blendMode).toBeLessThanOrEqual(
        3,
      );
    }
  }
});

test('a scene that feeds only a display draws straight onto the canvas, and looks like its capture', async () => {
  const canvas = createCanvas(40, 40);
  const { context, picture } = setUp({ canvas });
  const scene = new Scene({ context, width: 40, height: 40, background: [0, 0.5, 1] });
  const letter = await picture(letterF());
  scene.add(letter, { x: -3, y: 12 });
  const turned = scene.add(letter, { x: 25, rotation: 20, opacity: 0.7 });
  const display = scene.pipe(new Display(canvas));
  expect(await growth(context, () => context.render())).toMatchObject({ draws: 2, framebuffers: 0 });
  expect(context.explain(display).passes).toMatchObject([{ target: 'canvas', draws: 2 }]);
  for (const settings of [
    {},
    { blendMode: 'difference' },
    { matrix: [1, 0, 0, 0, 0, 1, 0.5, 0, 0, 0, 1, 0, 0, 0, 0, 1] },
  ]) {
    turned.set(settings);
    scene.invalidate();
    context.render();
    // Turned edges fall on a grid of sixteenths of a pixel, which runs the other way on a canvas.
    expect(maxDifference(pixelsOf(canvas), await capture(scene))).toBeLessThanOrEqual(2);
  }
});

test('a failing layer does not hold up a display', () => {
  const { context, feed, errors } = setUp();
  const scene = new Scene({ context, width: 2, height: 1 });
  const source = feed(flat(1, 1, [255, 0, 0]));
  scene.add(source.pipe(defineFilter({ name: 'broken', glsl: 'return nonsense;' })()));
  scene.add(source, { x: 1 });
  const { canvas } = scene.pipe(new Display(createCanvas(2, 1)));
  for (const level of [100, 200]) {
    source.push(flat(1, 1, [level, 0, 0]));
    context.render();
    expect(
      maxDifference(
        pixelsOf(canvas),
        paint(2, 1, (x) => [x * level, 0, 0, x * 255]),
      ),
    ).toBe(0);
  }
  expect(errors.splice(0)).toMatchObject([{ code: 'SHADER_FAILED' }]);
});

test('what a failing layer would have covered shows on a display, and in no capture', async () => {
  const { context, feed, errors } = setUp();
  const scene = new Scene({ context, width: 1, height: 1 });
  const source = scene.add(feed(flat(1, 1, [255, 0, 0]))).node;
  scene.add(source.pipe(defineFilter({ name: 'broken', glsl: 'return nonsense;' })()));
  const { canvas } = scene.pipe(new Display(createCanvas(1, 1)));
  await expect.poll(() => [...pixelsOf(canvas).data], { timeout: 30_000 }).toEqual([255, 0, 0, 255]);
  await expectError(() => capture(scene), 'SHADER_FAILED', /broken/);
  expect(errors.splice(0)).toMatchObject([{ code: 'SHADER_FAILED' }]);
});

test('meshes, mipmaps and depth come back after a lost context', async () => {
  const { context, picture } = setUp();
  const scene = new Scene({ context, width: 32, height: 32, camera: { eye: [1, 1, 2] } });
  const letter = await picture(letterF(16));
  scene.add(letter, { matrix: [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1] });
  scene.add(letter, { matrix: [0, 0, 1, 0, 0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 0, 1] });
  const before = await capture(scene);
  expect(maxDifference(before, [0, 0, 0, 0])).toBe(255);
  const extension = context.gl.getExtension('WEBGL_lose_context');
  extension.loseContext();
  await event(context, 'lost');
  setTimeout(() => extension.restoreContext());
  await event(context, 'restored');
  expect(maxDifference(await capture(scene), before)).toBe(0);
});
