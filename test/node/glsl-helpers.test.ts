import { capture, captureFrame, defineFilter } from 'framepipe';
import { expect, test } from 'vitest';
import { maxDifference } from '../support/compare.js';
import { chain, expectError } from '../support/graph.js';
import { setUp } from '../support/headless.js';
import { flat, paint, pixelAt } from '../support/images.js';

/** Ways to declare something that gives `n`, each with the expression that reads it. */
const DECLARATIONS = {
  function: (n) => [`float luma(vec3 c) { return ${n}.0 + 0.0 * c.r; }`, 'luma(image.rgb)'],
  prototype: (n) => [`float b(); float a() { return b(); } float b() { return ${n}.0; }`, 'a()'],
  constant: (n) => [`const float ONE = 1.0, STEP = ${n}.0 * ONE;`, 'STEP'],
  'constant named like a swizzle': (n) => [`const float r = ${n}.0;`, 'r + 0.0 * image.r'],
  array: (n) => [`const float[2] steps = float[2](0.0, ${n}.0);`, 'steps[1]'],
  variable: (n) => [`highp float total = ${n}.0;`, 'total'],
  struct: (n) => [
    `struct Tone { float lift; } tone = Tone(${n}.0); float lift() { return tone.lift; }`,
    'lift()',
  ],
  macro: (n) => [`#define STEP ${n}.0`, 'STEP'],
  'macro with arguments': (n) => [`#define times(x) (x * ${n}.0)`, 'times(1.0)'],
  'include guard': (n) => [`#ifndef ONCE\n#define ONCE\nfloat once() { return ${n}.0; }\n#endif`, 'once()'],
};

const adding = (name, [helper, value]) =>
  defineFilter({ name, helpers: [helper], glsl: `return image.rgb + (${value}) / 255.0;` });

test.for(Object.keys(DECLARATIONS))('filters that each declare the same %s fuse', async (kind) => {
  const { context, feed } = await setUp();
  const [one, twenty] = [1, 20].map((n) => adding(`add${n}`, DECLARATIONS[kind](n)));
  const last = chain(feed(flat(2, 2, [0, 0, 0])), one(), twenty(), one());
  expect(maxDifference(await capture(last), [22, 22, 22])).toBe(0);
  expect(context.explain(last).passes).toHaveLength(1);
});

test("one filter's macros do not reach the next", async () => {
  const { feed } = await setUp();
  const first = defineFilter({ name: 'first', glsl: '#define level 1.0\nreturn vec3(level / 255.0);' });
  const params = { level: { type: 'number', default: 7 } };
  const second = defineFilter({ name: 'second', params, glsl: 'return image.rgb + level / 255.0;' });
  expect(maxDifference(await capture(chain(feed(flat(2, 2, [0, 0, 0])), first(), second())), [8, 8, 8])).toBe(
    0,
  );
});

test("helpers see their own filter's parameters, inputs and uv", async () => {
  const { feed } = await setUp();
  const shift = defineFilter({
    name: 'shift',
    inputs: { image: { reach: 1 } },
    helpers: ['vec3 right() { return image(uv + vec2(imagePixel.x, 0.0)).rgb; }'],
    glsl: 'return right();',
  });
  const lift = defineFilter({
    name: 'lift',
    params: { by: { type: 'number', default: 0 } },
    helpers: ['vec3 lifted() { return image.rgb + by / 255.0; }'],
    glsl: 'return lifted();',
  });
  const tunable = lift({ by: 1 });
  const last = chain(feed(paint(4, 1, (x) => [50 * x, 0, 0])), shift(), tunable, lift({ by: 10 }));
  expect([...pixelAt(await capture(last), 1, 0)]).toEqual([111, 11, 11, 255]);
  tunable.set({ by: 2 });
  expect([...pixelAt(await capture(last), 1, 0)]).toEqual([112, 12, 12, 255]);
});

test('a global variable starts afresh at each pixel of a YUV frame', async () => {
  const { feed } = await setUp();
  const counting = defineFilter({
    name: 'counting',
    helpers: ['float calls = 0.0;'],
    glsl: 'calls += 20.0; return vec3(calls / 255.0);',
  });
  const node = feed(flat(4, 2, [0, 0, 0])).pipe(counting());
  const { data } = await captureFrame(node, { format: 'I420', fullRange: true });
  expect([...data.subarray(0, 8)]).toEqual(Array(8).fill(20));
});

test("an error has the author's own names", async () => {
  const { feed } = await setUp();
  const broken = adding('broken', ['float luma(vec3 c) { return c.g; }', 'luma(1.0)']);
  await expectError(() => capture(feed(flat(1, 1, [0, 0, 0])).pipe(broken())), 'SHADER_FAILED', /: 'luma' :/);
});
