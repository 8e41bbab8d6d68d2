import { capture, Transition } from 'framepipe';
import { colorInvert } from 'framepipe/filters';
import { fromGlTransition } from 'framepipe/shaders';
import transitions from 'gl-transitions';
import { expect, test } from 'vitest';
import { maxDifference, shareOff } from '../../support/compare.js';
import { expectError, growth } from '../../support/graph.js';
import { setUp } from '../../support/headless.js';
import { flat, mirror, noise, paint, photo, pixelAt, premultiplied, smooth } from '../../support/images.js';
import { drawnPixels, plainProgram, transitionShaders } from '../../support/plain-webgl.js';

// Powers of two put every pixel's centre on a float, so that both sides feed a shader's hash the very same numbers.
const SIZE = { width: 64, height: 32 };
const [FROM, TO] = [photo(64, 32), mirror(smooth(64, 32))];

// The package's own reading of the comments misses a uniform in one, and takes `= 1` for false in another.
const MISREAD = { burn: { color: ['vec3', [0.9, 0.4, 0.2]] }, luminance_melt: {} };

const named = (name) => transitions.find((entry) => entry.name === name);

test('each of gl-transitions matches plain WebGL at three values of progress', async () => {
  const { picture } = await setUp();
  const { gl } = (await setUp()).context;
  const [from, to] = [await picture(FROM), await picture(TO)];
  const unlike = [];
  for (const entry of transitions) {
    const filter = fromGlTransition(entry)();
    from.pipe(filter);
    to.pipe(filter);
    const types = Object.entries(entry.paramsTypes);
    const samplers = types.filter(([, type]) => type === 'sampler2D').map(([name]) => [name, FROM]);
    const numbers = types.flatMap(([name, type]) =>
      type === 'sampler2D' ? [] : [[name, [type, entry.defaultParams[name]]]],
    );
    const draw = plainProgram(gl, transitionShaders(entry.glsl), {
      _from: FROM,
      _to: TO,
      ...Object.fromEntries(samplers),
    });
    for (const progress of [0.2, 0.5, 0.85]) {
      const uniforms = {
        progress: ['float', progress],
        ratio: ['float', 2],
        ...Object.fromEntries(numbers),
        ...MISREAD[entry.name],
      };
      const expected = premultiplied(drawnPixels(gl, draw, SIZE, uniforms));
      const off = shareOff(await capture(filter.set({ progress }), { premultiplied: true }), expected);
      if (off) unlike.push(`${entry.name} at ${progress}: ${off}`);
    }
    filter.dispose();
  }
  expect(transitions.length).toBeGreaterThanOrEqual(125);
  expect(unlike).toEqual([]);
});

test('the text alone gives the defaults that the package lists', () => {
  const defaultsOf = (entry) => fromGlTransition(entry)().params;
  for (const entry of transitions.filter(({ name }) => !MISREAD[name]))
    expect(defaultsOf(entry.glsl), entry.name).toEqual(defaultsOf(entry));
});

test('parameters have types, and reach the shader with no new plan', async () => {
  const { context, picture } = await setUp();
  const factory = fromGlTransition(`
    uniform ivec2 cell; // = ivec2(2)
    uniform vec3 edgeColor /* = vec3(1.0, 0.0, 0.0) */, unused /* = vec3(-1e-1, 2, 3) */;
    uniform bool swap; // = false
    uniform int steps; // = 4 ; how many
    vec4 transition(vec2 p) { return vec4(swap ? edgeColor.bgr : edgeColor, 1.0) + vec4(0, cell.y * steps, 0, 0) / 255.0; }`);
  expect(factory.definition.params).toMatchObject({
    cell: { type: 'vector', default: [2, 2] },
    edgeColor: { type: 'color', default: [1, 0, 0] },
    unused: { default: [-0.1, 2, 3] },
    swap: { type: 'boolean', default: false },
    steps: { type: 'integer', default: 4 },
  });
  const filter = factory();
  (await picture(FROM)).addTarget(filter).addTarget(filter);
  expect(maxDifference(await capture(filter), [255, 8, 0])).toBe(0);
  const grew = await growth(context, async () => {
    expect(maxDifference(await capture(filter.set({ swap: true, cell: [1, 9] })), [0, 36, 255])).toBe(0);
  });
  expect(grew).toMatchObject({ plans: 0, programsLinked: 0 });
  await expectError(() => filter.set({ steps: 1.5 }), 'INVALID_PARAMETER', /whole/);
});

test('it sees and returns straight alpha', async () => {
  const { picture } = await setUp();
  const filter = fromGlTransition('vec4 transition(vec2 p) { return getFromColor(p).grba; }')();
  (await picture(flat(4, 4, [255, 0, 0, 51]))).addTarget(filter).addTarget(filter);
  expect(maxDifference(await capture(filter), [0, 255, 0, 51])).toBe(0);
});

const RAMP = paint(64, 32, (x, y) => [8 * y, 0, 0]);
const wiped = (matte) => paint(64, 32, (x, y) => pixelAt(pixelAt(matte, x, y)[0] < 127.5 ? TO : FROM, x, y));

test('a further sampler takes a node, and reads from until it is set', async () => {
  const { picture, feed } = await setUp();
  const [from, matte] = [await picture(FROM), feed(RAMP)];
  const filter = from.pipe(fromGlTransition(named('luma'))({ progress: 0.5 }));
  (await picture(TO)).pipe(filter);
  const differs = async (image) => maxDifference(await capture(filter), wiped(image));
  expect(await differs(FROM)).toBe(0);
  filter.set({ luma: matte });
  expect(await differs(RAMP)).toBe(0);
  matte.push(noise(64, 32));
  expect(await differs(noise(64, 32))).toBe(0);

  await expectError(() => filter.set({ luma: filter.pipe(colorInvert()), progress: 0 }), 'CYCLE', /cycle/);
  await expectError(() => filter.set({ luma: 'a.png' }), 'INVALID_PARAMETER', /a node/);
  await expectError(() => matte.pipe(filter), 'INVALID_ARGUMENT', /no free input/);
  expect(await differs(noise(64, 32))).toBe(0);
  filter.set({ luma: from }).set({ luma: undefined });
  expect(await differs(FROM)).toBe(0);
});

test('it is a type of Transition, with its parameters and its nodes', async () => {
  const { context, feed } = await setUp();
  const transition = feed(FROM).pipe(new Transition({ context, ...SIZE }));
  const type = fromGlTransition(named('luma'))({ luma: feed(RAMP) });
  const done = transition.switchTo(feed(TO), { type, clock: 'manual' });
  transition.progress = 0.5;
  expect(maxDifference(await capture(transition), wiped(RAMP))).toBe(0);
  transition.progress = 1;
  expect([await done, maxDifference(await capture(transition), TO)]).toEqual([true, 0]);
});
