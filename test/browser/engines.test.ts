import {
  capture,
  createPixiContext,
  createThreeContext,
  PixiSink,
  PixiSource,
  Scene,
  ThreeSink,
  ThreeSource,
} from 'framepipe';
import { colorInvert, gaussianBlur } from 'framepipe/filters';
import * as PIXI from 'pixi.js';
import * as THREE from 'three';
import { describe, expect, onTestFinished, test } from 'vitest';
import { maxDifference } from '../support/compare.js';
import { expectError, growth, toolsFor } from '../support/graph.js';
import { CLEAR, flat, noise, paint, pixelAt, premultiplied, RED } from '../support/images.js';
import { canvasWith, createCanvas, pixelsOf, setUp } from '../support/page.js';
import { event, nextTask, until } from '../support/waiting.js';

const SIDE = 16;
const OPAQUE = noise(SIDE, SIDE);
const TRANSLUCENT = paint(SIDE, SIDE, (x, y) => [...pixelAt(OPAQUE, x, y).slice(0, 3), 255 - 8 * y - x]);
const inverted = (image) =>
  paint(SIDE, SIDE, (x, y) => pixelAt(image, x, y).map((level, lane) => (lane < 3 ? 255 - level : level)));

function lasting(context, renderer) {
  const { gl } = context;
  onTestFinished(() => {
    expect(gl.getError()).toBe(gl.NO_ERROR);
    context.dispose();
    renderer.dispose?.();
    gl.getExtension('WEBGL_lose_context').loseContext();
  });
  return toolsFor(context);
}

/** Uploads, clears, blends and draws, so that little of GL's state is as it was. */
function busyGraph({ context, feed }) {
  const source = feed(TRANSLUCENT);
  const scene = new Scene({ context, width: 7, height: 5, background: [1, 0, 1] });
  scene.add(source.pipe(gaussianBlur()), { blendMode: 'screen' });
  scene.pipe({ receive() {} });
  return () => source.push(TRANSLUCENT);
}

describe('three.js', () => {
  function stage() {
    const canvas = createCanvas(SIDE, SIDE);
    const renderer = new THREE.WebGLRenderer({ canvas, alpha: true });
    const tools = lasting(createThreeContext(renderer), renderer);
    const camera = new THREE.OrthographicCamera(-0.5, 0.5, 0.5, -0.5, -1, 1);

    function render(material, target = null) {
      const light = new THREE.DirectionalLight(0xffe0c0, 2);
      light.position.set(1, 1, 2);
      renderer.setRenderTarget(target);
      renderer.render(
        new THREE.Scene().add(new THREE.Mesh(new THREE.PlaneGeometry(), material), light),
        camera,
      );
      return target ?? pixelsOf(canvas);
    }
    return { ...tools, renderer, render };
  }

  /** The picture as three.js itself would load it. */
  function ownTexture({ data }) {
    const settings = { colorSpace: THREE.SRGBColorSpace, flipY: true, needsUpdate: true };
    return Object.assign(new THREE.DataTexture(new Uint8Array(data), SIDE, SIDE), settings);
  }

  test.for([
    ['opaque', OPAQUE],
    ['translucent', TRANSLUCENT],
  ])('a lit mesh shows an %s node as it shows its own texture', async ([, image]) => {
    const { context, picture, render } = stage();
    const map = new THREE.ExternalTexture();
    (await picture(image)).pipe(new ThreeSink(map));
    expect(await growth(context, () => context.render())).toMatchObject({ draws: 1 });
    const [ours, theirs] = [map, ownTexture(image)].map((each) =>
      premultiplied(render(new THREE.MeshStandardMaterial({ map: each, transparent: true }))),
    );
    expect(maxDifference(ours, premultiplied(image))).toBeGreaterThan(40);
    expect(maxDifference(ours, theirs)).toBeLessThanOrEqual(2);
  });

  test('an enlarged edge has no dark fringe', async () => {
    const { context, picture, render } = stage();
    const map = new THREE.ExternalTexture();
    (await picture(paint(2, 2, (x, y) => (x || y ? CLEAR : RED)))).pipe(new ThreeSink(map));
    context.render();
    const shown = render(new THREE.MeshBasicMaterial({ map, transparent: true }));
    const [red, , , alpha] = pixelAt(shown, 8, 7);
    expect([red > 250, alpha > 40 && alpha < 90]).toEqual([true, true]);
  });

  test('the texture follows frames and sizes with no upload, and goes with the sink', async () => {
    const { context, feed, render } = stage();
    const map = new THREE.ExternalTexture();
    const material = new THREE.MeshBasicMaterial({ map, transparent: true });
    const source = feed(flat(4, 2, RED));
    const sink = source.pipe(colorInvert()).pipe(new ThreeSink(map));
    context.render();
    expect(maxDifference(render(material), [0, 255, 255])).toBe(0);
    source.push(OPAQUE);
    expect(await growth(context, () => context.render())).toMatchObject({ uploads: 0 });
    expect(maxDifference(render(material), inverted(OPAQUE))).toBeLessThanOrEqual(1);
    for (const node of [sink, source]) node.dispose();
    context.render();
    expect([maxDifference(render(material), CLEAR), context.stats.references]).toEqual([0, 0]);
  });

  test.for([
    ['half floats', { type: THREE.HalfFloatType }],
    ['sRGB bytes', { colorSpace: THREE.SRGBColorSpace }],
    ['several samples', { colorSpace: THREE.SRGBColorSpace, samples: 4 }],
  ])('a render target of %s is a source that looks as the canvas would', async ([, options]) => {
    const { context, render } = stage();
    const material = new THREE.MeshStandardMaterial({ map: ownTexture(TRANSLUCENT), transparent: true });
    const source = new ThreeSource({ context });
    const grew = await growth(context, () =>
      source.push(render(material, new THREE.WebGLRenderTarget(SIDE, SIDE, options))),
    );
    expect(grew).toMatchObject({ draws: 0, uploads: 0, texturesCreated: 0 });
    const ours = await capture(source, { premultiplied: true });
    expect(maxDifference(ours, premultiplied(render(material)))).toBeLessThanOrEqual(2);
  });

  test('neither side spoils the state of the other', async () => {
    const tools = stage();
    const { context, renderer, render, picture } = tools;
    const disturb = busyGraph(tools);
    const material = new THREE.MeshBasicMaterial({ map: ownTexture(TRANSLUCENT), transparent: true });
    const before = render(material);
    disturb();
    expect(maxDifference(render(material), before)).toBe(0);

    const target = new THREE.WebGLRenderTarget(SIDE, SIDE);
    renderer.setRenderTarget(target);
    disturb();
    expect(renderer.getRenderTarget()).toBe(target);

    renderer.setScissor(0, 0, 1, 1);
    renderer.setScissorTest(true);
    render(new THREE.MeshBasicMaterial({ map: ownTexture(OPAQUE), colorWrite: false, side: THREE.BackSide }));
    const result = await capture((await picture(canvasWith(OPAQUE))).pipe(colorInvert()));
    expect(maxDifference(result, inverted(OPAQUE))).toBe(0);
    context.render();
  });

  test('both come back from a lost context', async () => {
    const tools = stage();
    const { context, picture, render } = tools;
    const map = new THREE.ExternalTexture();
    (await picture(OPAQUE)).pipe(new ThreeSink(map));
    context.render();
    const loser = context.gl.getExtension('WEBGL_lose_context');
    loser.loseContext();
    await event(context, 'lost');
    expect(map.sourceTexture).toBe(null);
    await nextTask();
    loser.restoreContext();
    await event(context, 'restored');
    await until(() => map.sourceTexture);
    const material = new THREE.MeshBasicMaterial({ map });
    render(material);
    busyGraph(tools)();
    expect(maxDifference(render(material), OPAQUE)).toBeLessThanOrEqual(1);
    while (context.gl.getError());
  });

  test('what would show nothing is refused', async () => {
    const { context } = stage();
    const stranger = setUp();
    const sink = new ThreeSink(new THREE.ExternalTexture());
    await expectError(() => stranger.feed().pipe(sink), 'MIXED_CONTEXTS', /createThreeContext/);
    await expectError(
      () => new ThreeSource({ context: stranger.context }),
      'MIXED_CONTEXTS',
      /createThreeContext/,
    );
    await expectError(() => new ThreeSink(new THREE.Texture()), 'INVALID_ARGUMENT', /ExternalTexture/);
    await expectError(() => createThreeContext({}), 'INVALID_ARGUMENT', /WebGLRenderer/);
    const push = (...given) => new ThreeSource({ context }).push(...given);
    await expectError(() => push(new THREE.WebGLRenderTarget()), 'INVALID_FRAME', /rendered into/);
    await expectError(
      () => push(new THREE.WebGLRenderTarget(), { flipY: true }),
      'INVALID_ARGUMENT',
      /flipY/,
    );
  });
});

describe('PixiJS', () => {
  async function stage() {
    const canvas = createCanvas(SIDE, SIDE);
    const renderer = new PIXI.WebGLRenderer();
    await renderer.init({ canvas, width: SIDE, height: SIDE, backgroundAlpha: 0 });
    const render = (container) => (renderer.render(container), premultiplied(pixelsOf(canvas)));
    return { ...lasting(createPixiContext(renderer), renderer), renderer, render };
  }

  test('a sprite shows a node, follows its size, and is empty once the sink has gone', async () => {
    const { context, renderer, render, feed } = await stage();
    const external = new PIXI.ExternalSource({ renderer });
    const sprite = new PIXI.Sprite(new PIXI.Texture({ source: external, dynamic: true }));
    const source = feed(flat(4, 2, RED));
    const sink = source.pipe(colorInvert()).pipe(new PixiSink(external));
    context.render();
    expect(
      maxDifference(
        render(sprite),
        paint(SIDE, SIDE, (x, y) => (x < 4 && y < 2 ? [0, 255, 255] : CLEAR)),
      ),
    ).toBe(0);
    source.push(TRANSLUCENT);
    expect(await growth(context, () => context.render())).toMatchObject({ draws: 1, uploads: 0 });
    expect(maxDifference(render(sprite), premultiplied(inverted(TRANSLUCENT)))).toBeLessThanOrEqual(1);
    sink.dispose();
    expect(maxDifference(render(sprite), CLEAR)).toBe(0);
  });

  test.for([false, true])('a render texture is a source, with antialias %s', async (antialias) => {
    const { context, renderer } = await stage();
    const target = PIXI.RenderTexture.create({ width: SIDE / 2, height: SIDE / 2, resolution: 2, antialias });
    const sprite = new PIXI.Sprite({ texture: PIXI.Texture.from(canvasWith(TRANSLUCENT)), scale: 0.5 });
    renderer.render({ container: new PIXI.Container({ children: [sprite] }), target });
    const source = new PixiSource({ context });
    source.push(target);
    const ours = await capture(source, { premultiplied: true });
    expect(maxDifference(ours, premultiplied(TRANSLUCENT))).toBeLessThanOrEqual(1);
  });

  test('neither side spoils the state of the other', async () => {
    const tools = await stage();
    const { render, picture } = tools;
    const disturb = busyGraph(tools);
    const mask = new PIXI.Graphics().circle(8, 8, 6).fill(0xffffff);
    const sprite = new PIXI.Sprite({
      texture: PIXI.Texture.from(canvasWith(TRANSLUCENT)),
      mask,
      blendMode: 'add',
    });
    const container = new PIXI.Container({ children: [sprite, mask] });
    const before = render(container);
    expect([pixelAt(before, 0, 0), pixelAt(before, 8, 8)[3]]).toEqual([CLEAR, pixelAt(TRANSLUCENT, 8, 8)[3]]);
    disturb();
    expect(maxDifference(render(container), before)).toBe(0);
    const result = await capture((await picture(canvasWith(OPAQUE))).pipe(colorInvert()));
    expect(maxDifference(result, inverted(OPAQUE))).toBe(0);
  });
});
