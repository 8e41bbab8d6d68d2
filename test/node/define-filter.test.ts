import { capture, defineFilter, draw, table } from 'framepipe';
import { brightness, contrast, gaussianBlur, sepia } from 'framepipe/filters';
import { describe, expect, test } from 'vitest';
import { maxDifference } from '../support/compare.js';
import { chain, expectError, growth, recorder } from '../support/graph.js';
import { setUp } from '../support/headless.js';
import { flat, noise, paint, pixelAt } from '../support/images.js';

const black = flat(2, 2, [0, 0, 0]);

test('each kind of uniform reaches the shader', async () => {
  const filter = defineFilter({
    name: 'kinds',
    uniforms: () => ({
      on: true,
      pair: [1, 2],
      matrix: [1, 2, 3, 4, 5, 6, 7, 8, 9],
      big: Float32Array.from({ length: 16 }, (_, index) => index),
      table: { list: [0, 0, 0, 0, 0, 40] },
      now: ({ time }) => time,
    }),
    glsl: "return vec3(on ? pair.y + table(1).y : 0.0, matrix[2][0] + big[3][1], now) / 255.0; // it's \\ fine",
  });
  const source = (await setUp()).feed(black, { timestamp: 9e6 });
  expect(maxDifference(await capture(source.pipe(filter())), [42, 20, 9])).toBe(0);
});

test('one array makes a table of each size that it is given', () => {
  const data = new Uint8Array(16);
  expect([table(data, [4, 1]).size, table(data, [2, 2]).size]).toEqual([
    [4, 1],
    [2, 2],
  ]);
  expect(table(data, [4, 1])).toBe(table(data, [4, 1]));
});

test('a slider changes no recipe', async () => {
  const freeze = (value) => Object.freeze(Object.assign(value, { uniforms: Object.freeze(value.uniforms) }));
  const level = defineFilter({
    name: 'level',
    params: { to: { type: 'number', default: 1 } },
    build: ({ to }, [image]) =>
      freeze(draw({ name: 'level', inputs: { image }, uniforms: { to }, glsl: 'return vec3(to / 255.0);' })),
  });
  const { context, feed } = await setUp();
  const node = feed(black).pipe(level());
  await capture(node);
  const move = async () => expect(maxDifference(await capture(node.set({ to: 9 })), [9, 9, 9])).toBe(0);
  expect(await growth(context, move)).toMatchObject({ plans: 0 });
});

test('a definition may fill the same array each time', async () => {
  const scratch = new Float32Array(2);
  const add = defineFilter({
    name: 'add',
    params: { level: { type: 'number', default: 0 } },
    uniforms: ({ level }) => ({ pair: scratch.fill(level), table: { list: scratch } }),
    glsl: 'return image.rgb + vec3(pair.y, table(0).y, 0.0) / 255.0;',
  });
  const first = add({ level: 1 });
  const last = chain((await setUp()).feed(black), first, add({ level: 20 }));
  expect(maxDifference(await capture(last), [21, 21, 0])).toBe(0);
  first.set({ level: 5 });
  expect(maxDifference(await capture(last), [25, 25, 0])).toBe(0);
});

test('names that clash with swizzles, builtins and other filters do no harm', async () => {
  const make = (name) =>
    defineFilter({
      name,
      params: { r: { type: 'number', default: 0.2 }, mix: { type: 'number', default: 0.2 } },
      glsl: 'return vec3(image.r + r, image.g + mix, 0.0);',
    })();
  expect(
    maxDifference(await capture(chain((await setUp()).feed(black), make('one'), make('two'))), [102, 102, 0]),
  ).toBe(0);
});

test('a choice changes the text, and is compiled once for each option', async () => {
  const { context, feed } = await setUp();
  const params = { channel: { type: 'choice', options: ['r', 'g'], default: 'r' } };
  const filter = feed(flat(2, 2, [10, 20, 30])).pipe(
    defineFilter({ name: 'pick', params, glsl: ({ channel }) => `return vec3(image.${channel});` })(),
  );
  const levels = [];
  const used = await growth(context, async () => {
    for (const channel of ['r', 'g', 'r']) levels.push((await capture(filter.set({ channel }))).data[2]);
  });
  expect([levels, used.programsLinked]).toEqual([[10, 20, 10], 2]);
});

test('an input may repeat, with nearest sampling', async () => {
  const image = noise(4, 4);
  const inputs = { image: { reach: Infinity, sampling: { wrap: 'repeat', filter: 'nearest' } } };
  const tile = defineFilter({
    name: 'tile',
    inputs,
    size: [16, 8],
    alpha: 'premultiplied',
    glsl: 'return image(uv * 2.0);',
  });
  expect(
    maxDifference(
      await capture((await setUp()).feed(image).pipe(tile())),
      paint(16, 8, (x, y) => pixelAt(image, (x >> 1) % 4, y % 4)),
    ),
  ).toBe(0);
});

test.for([
  ['nearest', 'clamp', 200],
  ['nearest', 'repeat', 0],
  ['linear', 'clamp', 200],
  ['linear', 'repeat', 50],
])('an input is read %s and with %s', async ([filter, wrap, level]) => {
  const source = (await setUp()).feed(paint(2, 1, (x) => [200 * x, 0, 0]));
  const inputs = { image: { reach: Infinity, sampling: { filter, wrap } } };
  const read = defineFilter({ name: 'read', inputs, glsl: 'return image(vec2(1.125, 0.5)).rgb;' });
  expect(maxDifference(await capture(source.pipe(read())), [level, 0, 0])).toBeLessThanOrEqual(1);
});

test('data is never converted, by a filter or by a capture', async () => {
  const pack = defineFilter({ name: 'pack', alpha: 'data', glsl: 'return vec4(0.8, 0.4, 0.2, 0.0);' });
  const source = (await setUp({ fuse: false })).feed(black);
  expect(
    maxDifference(await capture(chain(source, pack(), brightness({ brightness: 0.2 }))), [255, 153, 102, 0]),
  ).toBe(0);
});

test('a group of other filters looks like one node', async () => {
  const glow = defineFilter({
    name: 'glow',
    params: { amount: { type: 'number', default: 0.5 } },
    build: ({ amount }, [image], { apply }) =>
      draw({
        name: 'glow',
        inputs: { image, soft: apply(gaussianBlur, { blurRadiusInPixels: 3 }, image) },
        uniforms: { amount },
        glsl: 'return image.rgb + soft.rgb * amount;',
      }),
  });
  const { context, picture } = await setUp();
  const filter = (await picture(flat(9, 9, [100, 40, 0]))).pipe(glow());
  filter.pipe(recorder());
  context.render();
  expect(await growth(context, () => (filter.set({ amount: 1 }), context.render()))).toMatchObject({
    draws: 1,
    plans: 0,
  });
  expect(maxDifference(await capture(filter), [200, 80, 0])).toBe(0);
});

describe('a shader that does not compile', () => {
  const broken = defineFilter({
    name: 'broken',
    glsl: '/* two\nlines */ vec3 color = image.rgb;\nreturn colour;',
  });

  test('names the filter and its own line, even when fused', async () => {
    const { context, feed } = await setUp();
    const last = chain(feed(black), sepia(), broken(), contrast());
    await expectError(
      () => capture(last),
      'SHADER_FAILED',
      /GLSL of broken.*line 3, "return colour;".*colour/,
    );
    await expectError(() => context.prepare(last), 'SHADER_FAILED', /broken/);
  });

  test('is traced to a helper or a vertex stage too', async () => {
    const source = (await setUp()).feed(black);
    const badHelper = defineFilter({
      name: 'helped',
      helpers: ['float one() {\nreturn 1;\n}'],
      glsl: 'return vec3(one());',
    });
    await expectError(() => capture(source.pipe(badHelper())), 'SHADER_FAILED', /helper of helped.*line 2/);
    const geometry = { glsl: 'return nowhere;', primitive: 'points', vertices: 1 };
    const badVertex = defineFilter({
      name: 'dots',
      build: () => draw({ name: 'dots', size: [2, 2], geometry, glsl: 'return vec3(1.0);' }),
    });
    await expectError(
      () => capture(source.pipe(badVertex())),
      'SHADER_FAILED',
      /vertex GLSL of dots.*line 1/,
    );
  });

  test('is reported once, while other branches keep running', async () => {
    const { context, feed, errors } = await setUp();
    const source = feed();
    const [spoiled, fine] = [chain(source, broken(), recorder()), chain(source, sepia(), recorder())];
    for (let frame = 0; frame < 3; frame++) source.push(black);
    context.render();
    expect([spoiled.times.length, fine.times.length]).toEqual([0, 3]);
    expect(errors.splice(0)).toMatchObject([{ code: 'SHADER_FAILED' }]);
  });
});

test.for([
  [{ glsl: '' }, /no name/],
  [{ name: 'empty' }, /empty draws nothing/],
  [{ name: 'odd', glsl: '', params: { bypass: { type: 'boolean', default: true } } }, /'bypass'.*Rename/],
  [
    { name: 'odd', glsl: '', params: { level: { type: 'number', default: 'high' } } },
    /odd's level is 'high'/,
  ],
  [{ name: 'odd', glsl: '', params: { level: { type: 'float', default: 1 } } }, /known type/],
])('a bad definition is refused: %j', ([definition, message]) =>
  expectError(() => defineFilter(definition), 'INVALID_FILTER', message),
);
