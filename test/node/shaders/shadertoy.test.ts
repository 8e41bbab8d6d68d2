import { capture, Clock } from 'framepipe';
import { colorInvert, flip } from 'framepipe/filters';
import { fromShadertoy } from 'framepipe/shaders';
import { expect, test } from 'vitest';
import { maxDifference } from '../../support/compare.js';
import { expectError, recorder } from '../../support/graph.js';
import { setUp } from '../../support/headless.js';
import { flat, noise, paint, photo, pixelAt, turnClockwise } from '../../support/images.js';
import { drawnPixels, plainProgram, shadertoyShaders } from '../../support/plain-webgl.js';

const toy = (body, above = '') => `${above}\nvoid mainImage(out vec4 color, in vec2 p) { ${body} }`;
const [PHOTO, NOISE] = [photo(32, 16), noise(8, 4)];

test.for([
  [
    'coordinates, time and the mouse',
    toy('color = vec4(p / iResolution.xy, fract(iTime) * iMouse.x / 9.0, 0.0);'),
  ],
  [
    'samplers passed to functions',
    toy(
      'color = twice(iChannel0, p / iResolution.xy) * twice(iChannel1, p / 40.0);',
      'vec4 twice(sampler2D image, vec2 uv) { return (texture(image, uv) + textureLod(image, uv.yx, 0.0)) / 2.0; }',
    ),
  ],
  [
    'texels',
    toy(
      'color = texelFetch(iChannel0, ivec2(p), 0) * texelFetch(iChannel1, ivec2(p) % textureSize(iChannel1, 0), 0);',
    ),
  ],
  [
    'derivatives',
    toy('color = 0.5 + vec4(dFdx(p.x + 2.0 * p.y), dFdy(p.x + 2.0 * p.y), fwidth(p.y), 0.0) / 8.0;'),
  ],
  [
    'golf',
    `#define R iResolution
#define uv(a) (a / R.xy)
#define mainImage(O, u) O = vec4(uv(u), x = y, 1)
float x, y = .4;`,
  ],
  [
    'conditions, structs and globals',
    toy(
      'uv = p / 32.0; Ray ray = Ray(uv.x, K[1]); color = vec4(ray.x, ray.shade, shade(), 1.0);',
      `#define AA 2
#if AA * 2 > 3 && !defined(NONE)
float shade() { return 0.25; }
#elif 1
this is left out
#else
float shade() { return 1.0; }
#endif
struct Ray { float x; float shade; };
const float K[2] = float[](0.1, 0.7);
vec2 uv;`,
    ),
  ],
])('%s: as plain WebGL draws it', async ([, glsl]) => {
  const { context, picture } = await setUp();
  const { gl } = (await setUp()).context;
  const factory = fromShadertoy(glsl);
  const params = { time: 2.5, mouse: [3, 4, 0, 0] };
  const wanted = Object.entries(params).filter(([name]) => name in factory.definition.params);
  const filter = factory({ context, outputSize: [32, 16], ...Object.fromEntries(wanted) });
  for (const image of [PHOTO, NOISE].slice(0, factory.definition.inputCount))
    (await picture(image)).pipe(filter);
  const draw = plainProgram(gl, shadertoyShaders(glsl), { iChannel0: PHOTO, iChannel1: NOISE });
  const uniforms = {
    iResolution: ['vec3', [32, 16, 1]],
    iTime: ['float', 2.5],
    iMouse: ['vec4', params.mouse],
  };
  const expected = drawnPixels(gl, draw, PHOTO, uniforms);
  expect(maxDifference(await capture(filter), expected)).toBeLessThanOrEqual(1);
  // A turn that fuses on leaves the shader's own axes alone.
  const turned = filter.pipe(flip({ direction: 'both' }));
  expect(context.explain(turned).passes).toHaveLength(1);
  expect(maxDifference(await capture(turned), turnClockwise(expected, 180))).toBeLessThanOrEqual(1);
});

test('channels have straight alpha, their sizes and their own sampling, and the image is opaque', async () => {
  const { picture } = await setUp();
  const shown = async (image, body, options) =>
    capture((await picture(image)).pipe(fromShadertoy(toy(body), options)()));
  expect(
    maxDifference(
      await shown(flat(4, 4, [255, 0, 0, 51]), 'color = texture(iChannel0, p).raga;'),
      [255, 51, 0],
    ),
  ).toBe(0);
  const sizes = 'color = vec4(iChannelResolution[0], 0) / 255.0 + 0.0 * texture(iChannel0, p);';
  expect(maxDifference(await shown(NOISE, sizes), [8, 4, 1])).toBe(0);
  const channels = [undefined, { source: 0, wrap: 'repeat', filter: 'nearest' }];
  const beyond = 'color = texture(iChannel1, (p + 0.3) / iResolution.xy + 3.0) + texture(iChannel0, p);';
  expect(maxDifference(await shown(NOISE, beyond, { channels }), NOISE)).toBe(0);
});

test('a shader with no channel takes its time and size from what is piped in', async () => {
  const { context, feed } = await setUp();
  const glsl = toy(
    'color = vec4(iTime * 10.0, iTimeDelta * 100.0, float(iFrame) + iFrameRate, 0.0) / 255.0;',
  );
  const filter = fromShadertoy(glsl)({ context });
  expect(await capture(filter)).toMatchObject({ width: 256, height: 256 });
  const source = feed();
  const target = source.pipe(filter).pipe(recorder({ pixels: true }));
  for (const timestamp of [1e6, 1.5e6, 1.6e6]) source.push(NOISE, { timestamp });
  context.render();
  const frames = await Promise.all(target.frames.slice(-3));
  expect(frames.map((frame) => [frame.width, ...pixelAt(frame, 0, 0)])).toEqual([
    [8, 10, 0, 60, 255],
    [8, 15, 50, 3, 255],
    [8, 16, 10, 12, 255],
  ]);
});

test('buffers feed back in floats, in order, and share the common part', async () => {
  const { context, feed } = await setUp();
  const filter = fromShadertoy(
    toy('color = vec4(at(iChannel0, p).x - BASE, at(iChannel1, p).xy, 0.0) / 255.0;'),
    {
      channels: ['A', 'B'],
      common:
        '#define BASE 100000.0\nvec4 at(sampler2D image, vec2 p) { return texelFetch(image, ivec2(p), 0); }',
      buffers: {
        // Each row starts at its own number and counts up, in a range that half floats would lose.
        A: {
          glsl: toy('color = iFrame == 0 ? vec4(BASE + floor(p.y)) : at(iChannel0, p) + 10.0;'),
          channels: ['A'],
        },
        B: {
          glsl: toy('color = vec4(at(iChannel0, p).x - BASE, at(iChannel1, p).x, 0.0, -1.0);'),
          channels: ['A', 'B'],
        },
      },
    },
  )({ context });
  const source = feed();
  source.pipe(filter);
  for (let frame = 0; frame < 3; frame++) source.push(NOISE, { timestamp: frame });
  context.render();
  expect(
    maxDifference(
      await capture(filter),
      paint(8, 4, (x, y) => [23 - y, 23 - y, 13 - y]),
    ),
  ).toBe(0);
  for (const node of [filter, source]) node.dispose();
  context.render();
  expect(context.stats.references).toBe(0);
});

test('a clock drives a generator and its buffers, frame by frame', async () => {
  const { context } = await setUp();
  const clock = new Clock({ context, frameRate: 10, size: [2, 2] });
  const filter = fromShadertoy(toy('color = texture(iChannel0, p) / 255.0;'), {
    channels: ['A'],
    buffers: {
      A: {
        glsl: toy('color = vec4(texture(iChannel0, p).x + 1.0, 100.0 * iTime, iFrame, 0);'),
        channels: ['A'],
      },
    },
  })({ context });
  clock.pipe(filter);
  const seen = [];
  for await (const { index } of clock.frames({ to: 0.35 }))
    seen[index] = pixelAt(await capture(filter), 0, 0);
  expect(seen).toEqual([0, 1, 2, 3].map((index) => [index + 1, 10 * index, index, 255]));
});

test('a buffer is interpolated', async () => {
  const { context } = await setUp();
  const filter = fromShadertoy(toy('color = texture(iChannel0, vec2(0.5));'), {
    channels: ['A'],
    buffers: { A: { glsl: toy('color = vec4(p.x < 1.0 ? -2.0 : 2.8);') } },
  })({ context, outputSize: [2, 2] });
  expect(maxDifference(await capture(filter), [102, 102, 102])).toBe(0);
});

test('a discarded pixel is black, and what fuses on still runs there', async () => {
  const { context } = await setUp();
  const filter = fromShadertoy(toy('if (p.x < 1.0) discard; color = vec4(1, 0, 0, 1);'))({
    context,
    outputSize: [2, 1],
  });
  expect([...(await capture(filter.pipe(colorInvert()))).data]).toEqual([
    255, 255, 255, 255, 0, 255, 255, 255,
  ]);
});

test('what is wrong or missing is named', async () => {
  const plain = toy('color = texture(iChannel0, p);');
  await expectError(() => fromShadertoy('void main() {}'), 'INVALID_FILTER', /no mainImage/);
  await expectError(
    () => fromShadertoy('\nvec2 mainSound(int s, float t) {}'),
    'UNSUPPORTED',
    /line 2: mainSound/,
  );
  await expectError(
    () => fromShadertoy(`\n\nuniform samplerCube sky;${plain}`),
    'UNSUPPORTED',
    /line 3: samplerCube/,
  );
  await expectError(() => fromShadertoy(plain, { channels: ['A'] }), 'INVALID_ARGUMENT', /iChannel0.*'A'/);
  await expectError(
    () => fromShadertoy(plain, { channels: [{ source: 0, wrap: 'mirror' }] }),
    'INVALID_ARGUMENT',
    /wrap/,
  );
  await expectError(() => fromShadertoy(plain, { buffers: { E: {} } }), 'INVALID_ARGUMENT', /'E'/);
  await expectError(() => fromShadertoy(plain, { buffer: {} }), 'INVALID_ARGUMENT', /'buffer'/);
  await expectError(() => fromShadertoy(), 'INVALID_ARGUMENT', /undefined/);
});
