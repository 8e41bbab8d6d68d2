import { capture, captureBlob, captureFrame, defineFilter, Scene } from 'framepipe';
import { gaussianBlur, sepia, sharpen } from 'framepipe/filters';
import sharp from 'sharp';
import { describe, expect, test, vi } from 'vitest';
import { maxDifference } from '../support/compare.js';
import { expectError, growth, recorder } from '../support/graph.js';
import { setUp } from '../support/headless.js';
import {
  BLUE,
  CLEAR,
  flat,
  GREEN,
  letterF,
  levelsOf,
  mirror,
  noise,
  paint,
  pixelAt,
  premultiplied,
  RED,
  slice,
  smooth,
  turnClockwise,
  WHITE,
} from '../support/images.js';
import { toI420 } from '../support/yuv.js';

async function stage(width, height, options = {}, contextOptions = {}) {
  const tools = await setUp(contextOptions);
  const scene = new Scene({ context: tools.context, width, height, ...options });
  const add = async (image, settings) => scene.add(await tools.picture(image), settings);
  return { ...tools, scene, add };
}

/** `image` at a whole pixel of a transparent picture. */
function placed(width, height, image, left, top) {
  const holds = (x, y) => x >= 0 && y >= 0 && x < image.width && y < image.height;
  return paint(width, height, (x, y) =>
    holds(x - left, y - top) ? pixelAt(image, x - left, y - top) : CLEAR,
  );
}

const alphaSum = ({ data }) =>
  data.reduce((sum, level, index) => sum + (index % 4 === 3 ? level / 255 : 0), 0);

describe('placing a layer', () => {
  const letter = letterF(2);
  test.for([
    [{ x: 3, y: 5 }, letter, 3, 5],
    [{ x: -4, y: 20 }, letter, -4, 20],
    [{ x: 20, y: 20, anchor: [0.5, 1] }, letter, 14, 4],
    [{ flipX: true }, mirror(letter), 0, 0],
    [{ flipY: true }, mirror(turnClockwise(letter, 180)), 0, 0],
    [{ crop: [2, 4, 6, 100], x: 1 }, slice(letter, [2, 4, 6, 12]), 1, 0],
    [{ x: 20, y: 2, rotation: 90 }, turnClockwise(letter), 4, 2],
    [
      { x: 16, y: 16, anchor: [0.5, 0.5], rotation: -180, flipX: true },
      mirror(turnClockwise(letter, 180)),
      10,
      8,
    ],
    [{ width: 24, scaleFilter: 'nearest' }, letterF(4), 0, 0],
    [{ height: 32, scaleFilter: 'area' }, letterF(4), 0, 0],
    [{ width: 6, height: 8 }, letterF(1), 0, 0],
  ])('%j', async ([settings, image, left, top]) => {
    const { scene, add } = await stage(32, 32);
    await add(letter, settings);
    expect(maxDifference(await capture(scene), placed(32, 32, image, left, top))).toBe(0);
  });

  test.for([
    [{ fit: 'fill' }, [8, 8, 16, 16]],
    [{ fit: 'contain' }, [8, 12, 16, 8]],
    [{ fit: 'contain', align: [0, 1] }, [8, 16, 16, 8]],
    [{ fit: 'cover' }, [8, 8, 16, 16]],
    [{ fit: 'cover', clip: false }, [0, 8, 32, 16]],
    [{ fit: 'none' }, [12, 14, 8, 4]],
    [{ fit: 'scale-down' }, [12, 14, 8, 4]],
    [{ fit: 'scale-down', width: 4 }, [8, 15, 4, 2]],
    [{ fit: 'width', height: 4, clip: false }, [8, 6, 16, 8]],
    [{ fit: 'height', clip: false, align: [0, 0] }, [8, 8, 32, 16]],
  ])('in a box: %j', async ([settings, [x, y, width, height]]) => {
    const { scene, add } = await stage(48, 32);
    await add(flat(8, 4, RED), { x: 8, y: 8, width: 16, height: 16, ...settings });
    expect(maxDifference(await capture(scene), placed(48, 32, flat(width, height, RED), x, y))).toBe(0);
  });

  test('a turned, rounded layer covers each pixel by its share of it', async () => {
    const { scene, add } = await stage(48, 48);
    const layer = await add(flat(1, 1, RED), {
      x: 24,
      y: 24,
      width: 30,
      height: 20,
      anchor: [0.5, 0.5],
      rotation: 25,
    });
    const [cos, sin] = [Math.cos((25 * Math.PI) / 180), Math.sin((25 * Math.PI) / 180)];
    for (const radius of [0, 7]) {
      layer.set({ cornerRadius: radius });
      const expected = paint(48, 48, (column, row) => {
        let share = 0;
        for (let sample = 0; sample < 256; sample++) {
          const [x, y] = [column - 24 + ((sample % 16) + 0.5) / 16, row - 24 + ((sample >> 4) + 0.5) / 16];
          const [across, down] = [
            Math.abs(x * cos + y * sin) - 15 + radius,
            Math.abs(y * cos - x * sin) - 10 + radius,
          ];
          share += Number(Math.hypot(Math.max(across, 0), Math.max(down, 0)) <= radius) / 256;
        }
        return [255 * share, 0, 0, 255 * share];
      });
      const drawn = await capture(scene, { premultiplied: true });
      expect(maxDifference(drawn, expected)).toBeLessThan(26);
      expect(alphaSum(drawn) / (600 - (4 - Math.PI) * radius ** 2)).toBeCloseTo(1, 2);
    }
  });

  test('a strong reduction does not shimmer as it moves and turns', async () => {
    const { scene, add } = await stage(16, 16);
    const layer = await add(
      paint(512, 512, (x, y) => Array(3).fill((x + 2 * y) % 4 ? 0 : 255)),
      { width: 37, height: 23, x: 8, y: 8, anchor: [0.5, 0.5] },
    );
    for (const settings of [{ x: 8.3 }, { x: 7.5, y: 7.5 }, { rotation: 11 }, { scaleFilter: 'lanczos' }])
      expect(maxDifference(await capture(layer.set(settings) && scene), [64, 64, 64])).toBeLessThanOrEqual(2);
  });

  test('nothing beyond a crop bleeds in, at any scale', async () => {
    const { scene, add } = await stage(24, 24);
    const framed = paint(64, 64, (x, y) => (Math.min(x, y) < 9 || Math.max(x, y) >= 55 ? RED : GREEN));
    const layer = await add(framed, { crop: [9, 9, 46, 46] });
    for (const settings of [
      { width: 200 },
      { width: 5 },
      { width: 20.5, x: 1.3 },
      { scaleFilter: 'bicubic' },
    ])
      expect(levelsOf(await capture(layer.set(settings) && scene), 0)).toEqual([0]);
  });

  test.for([
    ['bicubic', 'cubic'],
    ['lanczos', 'lanczos3'],
  ])('%s reduces as sharp does', async ([scaleFilter, kernel]) => {
    const grain = noise(48, 48);
    const image = paint(48, 48, (x, y) =>
      pixelAt(grain, x, y).map((level, channel) => (channel < 3 ? 64 + level / 2 : 255)),
    );
    const { scene, add } = await stage(30, 30);
    await add(image, { width: 30, scaleFilter });
    const data = await sharp(image.data, { raw: { width: 48, height: 48, channels: 4 } })
      .resize(30, 30, { kernel })
      .raw()
      .toBuffer();
    expect(maxDifference(await capture(scene), { width: 30, height: 30, data })).toBeLessThanOrEqual(3);
  });

  test('a mask is stretched over the picture, by alpha or by luminance', async () => {
    const { scene, add, picture } = await stage(8, 1);
    const ramp = (color) => paint(8, 1, (x) => color(x * 32));
    const layer = await add(flat(1, 1, BLUE), {
      width: 8,
      height: 1,
      mask: await picture(ramp((level) => [9, 9, 9, level])),
    });
    const expected = premultiplied(ramp((level) => [0, 0, 255, level]));
    expect(maxDifference(await capture(scene, { premultiplied: true }), expected)).toBe(0);
    layer.set({
      mask: await picture(ramp((level) => [level, level, level])),
      maskChannel: 'luminance',
      flipX: true,
    });
    expect(maxDifference(await capture(scene, { premultiplied: true }), mirror(expected))).toBe(0);
    layer.params.mask.dispose();
    expect(maxDifference(await capture(scene), CLEAR)).toBe(0);
    layer.set({ mask: undefined });
    expect(maxDifference(await capture(scene), BLUE)).toBe(0);
  });

  test('order, visibility and removal', async () => {
    const { scene, add } = await stage(2, 2, { background: [1, 1, 1] });
    const [red, green] = [await add(flat(2, 2, RED)), await add(flat(2, 2, GREEN))];
    const steps = [
      [() => {}, GREEN],
      [() => red.set({ order: 1 }), RED],
      [() => red.set({ visible: false }), GREEN],
      [() => green.remove(), WHITE],
      [() => scene.set({ background: [0, 0, 1] }), BLUE],
      [() => green.node.pipe(scene), GREEN],
      [() => green.node.removeTarget(scene), BLUE],
    ];
    for (const [step, color] of steps) {
      step();
      expect(maxDifference(await capture(scene), color)).toBe(0);
    }
    expect(scene.layers).toEqual([red]);
  });

  test('a scene is a node: it nests, is filtered, is resized, and captures previews at full size and in tiles', async () => {
    const { context, scene, picture } = await stage(8, 8, {}, { maxTextureSize: 256 });
    const image = noise(300, 40);
    scene.add(await picture(image, { previewSize: 30 }), { x: 5 });
    scene.add(await picture(flat(1, 1, WHITE)), {
      width: 400,
      blendMode: 'multiply',
      opacity: 0.5,
      crop: [0, 0, 1, 1],
      x: 5,
    });
    scene.set({ width: 305, height: 40 });
    const outer = new Scene({ context, width: 300, height: 40 });
    outer.add(scene.pipe(sepia({ intensity: 0 })), { x: -5 });
    expect(maxDifference(await capture(outer), image)).toBeLessThanOrEqual(1);
  });
});

describe('points', () => {
  test('hit testing and mapping agree with the pixels', async () => {
    const { scene, add } = await stage(64, 64);
    const under = await add(flat(1, 1, BLUE), { width: 60, height: 64 });
    const image = paint(100, 100, (x, y) => [2 * x, 2 * y, 0]);
    const layer = await add(image, {
      x: 30,
      y: 30,
      width: 40,
      height: 30,
      anchor: [0.5, 0.5],
      rotation: 30,
      fit: 'cover',
      flipX: true,
      crop: [10, 20, 70, 60],
      cornerRadius: 9,
    });
    const drawn = await capture(scene);
    for (let index = 0; index < 64 * 64; index += 7) {
      const point = [(index % 64) + 0.5, (index >> 6) + 0.5];
      const [red, green, blue, alpha] = pixelAt(drawn, index % 64, index >> 6);
      if (blue === 255 || !alpha) expect(scene.layerAt(point) === (alpha ? under : undefined)).toBe(true);
      if (blue || !alpha) continue;
      expect(scene.layerAt(point) === layer).toBe(true);
      const [x, y] = layer.toSource(point);
      expect(Math.hypot(2 * x - 1 - red, 2 * y - 1 - green)).toBeLessThan(2);
      expect(layer.fromSource([x, y])).toEqual(point.map((at) => expect.closeTo(at)));
    }
    layer.set({ visible: false });
    expect(scene.layerAt([30, 30]) === under).toBe(true);
  });
});

describe('blending', () => {
  test('case 11: half yellow over white, and a transparent layer changes nothing in any mode', async () => {
    const { scene, add } = await stage(8, 8, { background: [1, 1, 1] });
    const yellow = await add(flat(8, 8, [255, 255, 0]), { opacity: 0.5 });
    expect(maxDifference(await capture(scene), [255, 255, 128])).toBeLessThanOrEqual(1);
    yellow.remove();
    scene.set({ background: [0, 0, 0, 0] });
    await add(noise(8, 8, { alpha: (next) => next() }));
    const before = await capture(scene, { premultiplied: true });
    const clear = await add(noise(8, 8, { seed: 2, alpha: () => 0 }));
    const modes =
      'normal multiply screen overlay darken lighten color-dodge color-burn hard-light soft-light difference exclusion hue saturation color luminosity add subtract';
    for (const blendMode of modes.split(' ')) {
      clear.set({ blendMode });
      expect([blendMode, maxDifference(await capture(scene, { premultiplied: true }), before)]).toEqual([
        blendMode,
        0,
      ]);
    }
  });

  // The layer is (100, 40, 0, 128) premultiplied, over (60, 120, 180, 204).
  const one = { srcFactor: 'one', dstFactor: 'one' };
  test.for([
    ['add', [152, 160, 180, 230]],
    ['subtract', [50, 96, 180, 230]],
    [{ color: {} }, [100, 40, 0, 128]],
    [{ color: one }, [160, 160, 180, 255]],
    [
      { color: { ...one, operation: 'reverse-subtract' }, alpha: { srcFactor: 'zero', dstFactor: 'one' } },
      [0, 80, 180, 204],
    ],
    [{ color: { ...one, operation: 'subtract' }, alpha: { srcFactor: 'dst-alpha' } }, [40, 0, 0, 102]],
    [{ color: { operation: 'min' }, alpha: { operation: 'max' } }, [60, 40, 0, 204]],
    [
      { color: { srcFactor: 'constant', dstFactor: 'one-minus-constant' }, constant: [1, 0.5, 0.25, 0] },
      [100, 80, 135, 204],
    ],
    [
      { color: { srcFactor: 'src-alpha', dstFactor: 'one-minus-src-alpha' }, premultiplied: false },
      [130, 100, 90, 166],
    ],
    [{ color: { srcFactor: 'src-alpha-saturated', dstFactor: 'src' } }, [44, 27, 0, 230]],
  ])('%j, in the blend unit and in the shader, touches only its layer', async ([blendMode, expected]) => {
    for (const precision of ['unorm8', 'float16']) {
      const { scene, add } = await stage(
        8,
        4,
        { background: [75 / 255, 150 / 255, 225 / 255, 0.8] },
        { precision },
      );
      const layer = await add(flat(4, 4, [199, 80, 0, 128]), { blendMode });
      for (const x of [0, -0.25]) {
        layer.set({ x });
        const drawn = await capture(scene, { premultiplied: true });
        expect(maxDifference(slice(drawn, [0, 0, 3, 4]), expected)).toBeLessThanOrEqual(1);
        expect(maxDifference(slice(drawn, [4, 0, 4, 4]), [60, 120, 180, 204])).toBe(0);
      }
    }
  });

  test('the alpha test discards what lies under the cut-off, and nothing else', async () => {
    const { scene, add } = await stage(256, 1);
    await add(
      paint(256, 1, (x) => [255, 0, 0, x]),
      { alphaCutoff: 100 / 255 },
    );
    expect(
      maxDifference(
        await capture(scene),
        paint(256, 1, (x) => (x < 100 ? CLEAR : [255, 0, 0, x])),
      ),
    ).toBe(0);
  });
});

describe('cost', () => {
  test('a stream is converted and filtered in the draw that places it', async () => {
    const { context, scene, feed } = await stage(64, 64);
    const planes = toI420(smooth(32, 32));
    for (const settings of [
      { width: 20 },
      { x: 30, opacity: 0.5 },
      { y: 30, width: 50, rotation: 9, cornerRadius: 4 },
    ])
      scene.add(feed(planes, { format: 'I420', codedWidth: 32, codedHeight: 32 }).pipe(sepia()), settings);
    scene.pipe(recorder());
    expect(await growth(context, () => context.render())).toMatchObject({ draws: 3, framebuffers: 1 });
  });

  test('a mode that reads the backdrop copies only its bounds', async () => {
    const { context, scene, add } = await stage(64, 64);
    await add(noise(8, 8), { x: 60, y: 5, blendMode: 'overlay' });
    const copies = vi.spyOn(context.gl, 'copyTexSubImage2D');
    await capture(scene);
    expect(copies.mock.calls.map((call) => call.slice(4))).toEqual([[60, 5, 4, 8]]);
  });

  test('hidden, outside and covered layers cost nothing, even when they change', async () => {
    const { context, scene, feed, add } = await stage(16, 16);
    const source = feed(noise(16, 16));
    for (const settings of [{}, { visible: false, order: 1 }, { opacity: 0, order: 1 }, { x: 16, order: 1 }])
      scene.add(source.pipe(gaussianBlur()), settings);
    await add(flat(8, 16, RED));
    const right = await add(flat(40, 40, RED), { x: 4.5, y: -9.5 });
    const target = scene.pipe(recorder());
    expect(await growth(context, () => context.render())).toMatchObject({ draws: 2 });
    expect(await growth(context, () => (source.push(noise(16, 16)), context.render()))).toMatchObject({
      draws: 0,
    });
    expect(target.times).toHaveLength(1);
    right.set({ x: 12.5 });
    expect(pixelAt(await capture(scene), 10, 8)).toEqual(pixelAt(await capture(scene.layers[0].node), 10, 8));
  });

  test('moving, turning and fading plan and compile nothing, and give the pixels of a fresh scene', async () => {
    const settingsAt = (step) => [
      { x: step, y: 3, opacity: 1 / (step + 1) },
      { x: 9.5 + step, width: 13 + step / 4, rotation: 7 * step },
    ];
    const build = async (step) => {
      const built = await stage(32, 32);
      for (const settings of settingsAt(step)) await built.add(letterF(2), settings);
      return built;
    };
    const { context, scene } = await build(1);
    const target = scene.pipe(recorder({ pixels: true }));
    context.render();
    for (const step of [2, 3]) {
      scene.layers.forEach((layer, index) => layer.set(settingsAt(step)[index]));
      const plans = vi.spyOn(context.renderer, 'replan');
      expect(await growth(context, () => context.render())).toMatchObject({ programsLinked: 0 });
      expect(plans).not.toHaveBeenCalled();
      expect(maxDifference(await target.frames.at(-1), await capture((await build(step)).scene))).toBe(0);
    }
  });

  test('only changed uniforms are sent, and layers share programs and reductions', async () => {
    const { context, scene, picture } = await stage(40, 40);
    const source = await picture(noise(32, 32));
    for (let index = 0; index < 100; index++)
      scene.add(source, { x: (index % 10) * 4, y: Math.floor(index / 10) * 4, width: 4 });
    scene.pipe(recorder());
    const first = await growth(context, () => context.render());
    expect([first.draws, first.programsLinked <= 2]).toEqual([102, true]);
    const sent = vi.spyOn(context.gpu.device.gl, 'uniform4fv');
    expect(await growth(context, () => (scene.invalidate(), context.render()))).toMatchObject({
      draws: 100,
      plans: 0,
    });
    expect(sent).not.toHaveBeenCalled();
  });

  test('disposing frees everything, and leaves the nodes', async () => {
    const { context, scene, feed } = await stage(8, 8);
    const source = feed(noise(8, 8));
    const layer = scene.add(source.pipe(sharpen()), { blendMode: 'hue', width: 3 });
    scene.pipe(recorder());
    context.render();
    scene.dispose();
    scene.dispose();
    context.render();
    expect([layer.disposed, source.disposed, context.stats.references]).toEqual([true, false, 1]);
  });
});

describe('faults', () => {
  test('bad input gets a coded error and changes nothing', async () => {
    const { context, scene, add } = await stage(8, 8);
    const layer = await add(noise(8, 8));
    const outer = new Scene({ context, width: 8, height: 8 });
    outer.add(scene.pipe(sepia()));
    const triangle = { positions: [0, 0, 0, 1, 0, 0, 0, 1, 0], uvs: [0, 0, 1, 0, 0, 1] };
    const foreign = (await setUp()).feed();
    for (const [action, code, message] of [
      [() => scene.add(scene), 'CYCLE', /Scene into Scene/],
      [() => scene.add(outer), 'CYCLE', /cycle/],
      [() => layer.set({ x: 1, mask: outer }), 'CYCLE', /cycle/],
      [() => scene.add(foreign), 'MIXED_CONTEXTS', /same \{ context \}/],
      [() => scene.add('logo.png'), 'INVALID_ARGUMENT', /not a node/],
      [() => layer.set({ y: 2, x: NaN }), 'INVALID_ARGUMENT', /x is NaN/],
      [() => layer.set({ matrix: Array(16).fill(NaN) }), 'INVALID_ARGUMENT', /16 finite/],
      [() => layer.set({ blendMode: 'constructor' }), 'INVALID_ARGUMENT', /blend modes/],
      [
        () => scene.add(layer.node, { blendMode: { color: { srcFactor: 'two' } } }),
        'INVALID_ARGUMENT',
        /srcFactor/,
      ],
      [
        () => layer.set({ mesh: { ...triangle, indices: [0, 1, 3] } }),
        'INVALID_ARGUMENT',
        /index 2 is 3.*0 to 2/,
      ],
      [() => layer.set({ mesh: { ...triangle, uvs: [0, 0] } }), 'INVALID_ARGUMENT', /uvs/],
      [() => layer.set({ mesh: { ...triangle, uvs: [0, 0, 1, 0, 0, NaN] } }), 'INVALID_ARGUMENT', /vertex 2/],
      [() => layer.set({ mesh: { ...triangle, indices: new Uint8Array(3e6) } }), 'TOO_LARGE', /Split/],
      [() => scene.set({ width: 4, camera: { eye: [0, 5, 0] } }), 'INVALID_ARGUMENT', /along up/],
      [() => scene.set({ camera: { near: 0 } }), 'INVALID_ARGUMENT', /near/],
      [() => scene.set({ width: 30000, height: 30000 }), 'TOO_LARGE', /30000/],
      [() => scene.layerAt({ x: 1, y: 1 }), 'INVALID_ARGUMENT', /Pass \[x, y\]/],
      [() => new Scene({ context }), 'INVALID_ARGUMENT', /width, height/],
    ])
      await expectError(action, code, message);
    expect(scene.layers).toHaveLength(1);
    expect(maxDifference(await capture(scene), noise(8, 8))).toBe(0);
  });

  test('a layer with no frame, or whose source is gone, holds nothing up unless it is required', async () => {
    const { scene, add, feed } = await stage(2, 2);
    await add(flat(2, 2, RED));
    const late = scene.add(feed());
    expect(maxDifference(await capture(scene), RED)).toBe(0);
    late.set({ required: true });
    await expectError(() => capture(scene), 'NO_FRAME', /FrameSource has no frame/);
    late.node.push(flat(2, 2, BLUE));
    expect(maxDifference(await capture(scene), BLUE)).toBe(0);
    late.set({ required: false }).node.dispose();
    expect(maxDifference(await capture(scene), RED)).toBe(0);
  });

  const fail = () => {
    throw new Error('no');
  };
  test.for([
    ['SHADER_FAILED', { glsl: 'return nonsense;' }],
    ['SHADER_FAILED', { glsl: 'return nonsense;', inputs: { image: { reach: 1 } }, size: [64, 64] }],
    ['INVALID_FILTER', { glsl: 'return vec3(level);', uniforms: () => ({ level: fail }) }],
    ['INVALID_FILTER', { build: fail }],
  ])(
    'a failing filter (%s) makes captures reject, and no target gets the scene',
    async ([code, definition]) => {
      const { context, scene, add, feed, errors } = await stage(2, 1);
      await add(flat(2, 1, RED));
      const broken = scene.add(
        feed(flat(1, 1, BLUE)).pipe(defineFilter({ name: 'broken', ...definition })()),
        { width: 1 },
      );
      const target = scene.pipe(sharpen()).pipe(recorder());
      context.render();
      expect([target.times, errors.map((error) => error.code)]).toEqual([[], [code]]);
      for (const read of [capture, captureBlob, captureFrame])
        await expectError(() => read(scene), code, /./);
      broken.set({ required: true });
      await expectError(() => capture(scene), code, /./);
      broken.set({ visible: false });
      context.render();
      expect(target.times).toHaveLength(1);
      errors.length = 0;
    },
  );
});

test('no capture shows what a failing layer would have covered', async () => {
  const { context, picture, errors } = await setUp();
  const scene = new Scene({ context, width: 4, height: 4 });
  scene.add(await picture(flat(4, 4, [0, 0, 255])));
  scene.add(
    (await picture(flat(4, 4, [255, 0, 0]))).pipe(defineFilter({ name: 'broken', glsl: 'return oops;' })()),
  );
  // The first learns of the failure as it draws. The second knows of it.
  for (let times = 0; times < 2; times++) await expectError(() => capture(scene), 'SHADER_FAILED', /broken/);
  expect(errors.splice(0)).toMatchObject([{ code: 'SHADER_FAILED' }]);
});
