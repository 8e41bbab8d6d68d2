// A shader of our own for each feature of ISF's specification.
import { capture, loadPreset, savePreset, Transition } from 'framepipe';
import { colorInvert } from 'framepipe/filters';
import { fromIsf } from 'framepipe/shaders';
import { describe, expect, test } from 'vitest';
import { maxDifference } from '../../support/compare.js';
import { chain, expectError, growth } from '../../support/graph.js';
import { setUp } from '../../support/headless.js';
import { BLUE, CLEAR, flat, mirror, noise, paint, pixelAt, RED } from '../../support/images.js';

const isf = (header, body, above = '') =>
  `/*${JSON.stringify(header, null, 1)}*/\n${above}\nvoid main() { ${body} }`;
const image = (NAME = 'inputImage') => ({ NAME, TYPE: 'image' });
const FILTER = { ISFVSN: '2', INPUTS: [image()] };
const PICTURE = noise(8, 4);
const mapped = (colorAt) => paint(8, 4, (x, y) => colorAt(x, y, (u, v) => pixelAt(PICTURE, u, v)));

async function applied(fragment, options, params) {
  const tools = await setUp();
  const source = tools.feed(PICTURE, { timestamp: 0 });
  const filter = source.pipe(fromIsf(fragment, options)({ context: tools.context, ...params }));
  const differsFrom = async (expected) => maxDifference(await capture(filter), expected);
  return { ...tools, source, filter, differsFrom };
}

describe('reading images', () => {
  const above = mapped((x, y, at) => at(x, Math.max(y - 1, 0)));
  test.for([
    ['IMG_THIS_PIXEL(inputImage)', PICTURE],
    ['IMG_THIS_NORM_PIXEL(inputImage)', PICTURE],
    ['IMG_PIXEL(inputImage, gl_FragCoord.xy + vec2(0, 1))', above],
    ['IMG_NORM_PIXEL(inputImage, isf_FragNormCoord + vec2(0, 1) / RENDERSIZE)', above],
    ['texture2D(inputImage, vv_FragNormCoord + vec2(0, 1) / IMG_SIZE(inputImage))', above],
    ['vec4(gl_FragCoord.xy - 0.5, _inputImage_imgRect.z, 255) / 255.0', mapped((x, y) => [x, 3 - y, 8])],
  ])('%s', async ([color, expected]) => {
    expect(await (await applied(isf(FILTER, `gl_FragColor = ${color};`))).differsFrom(expected)).toBe(0);
  });

  test('the inputs are its images in order, each of its own size, with straight alpha both ways', async () => {
    const body = 'gl_FragColor = IMG_THIS_PIXEL(second).grba; gl_FragColor.b = IMG_SIZE(second).x / 255.0;';
    const { filter, feed, differsFrom } = await applied(
      isf({ INPUTS: [image('first'), image('second')] }, body),
    );
    feed(flat(5, 5, [255, 0, 0, 51])).pipe(filter);
    expect(await differsFrom([0, 255, 5, 51])).toBe(0);
  });

  test('an imported image is a parameter that takes a node', async () => {
    const header = { ...FILTER, IMPORTED: { stamp: { PATH: 'stamp.png' } } };
    const { filter, feed, differsFrom } = await applied(
      isf(header, 'gl_FragColor = IMG_NORM_PIXEL(stamp, vec2(0.5));'),
    );
    expect(await differsFrom(CLEAR)).toBe(0);
    filter.set({ stamp: feed(flat(2, 2, BLUE)) });
    expect(await differsFrom(BLUE)).toBe(0);
  });
});

test('each type of input is a typed parameter', async () => {
  const INPUTS = [
    { NAME: 'level', TYPE: 'float', DEFAULT: 3, MIN: 1, MAX: 9 },
    { NAME: 'middle', TYPE: 'float', MIN: 2, MAX: 4 },
    { NAME: 'mode', TYPE: 'long', VALUES: [5, 7, 9], LABELS: ['Low', 'High', 'High'], DEFAULT: 7 },
    { NAME: 'count', TYPE: 'long', DEFAULT: 2 },
    { NAME: 'smooth', TYPE: 'bool', DEFAULT: 1 },
    { NAME: 'reset', TYPE: 'event' },
    { NAME: 'tint', TYPE: 'color', DEFAULT: [0, 0, 0.2, 1] },
    { NAME: 'centre', TYPE: 'point2D', DEFAULT: [1, 0], MIN: [0, 0], MAX: [1, 1] },
    { NAME: 'corner', TYPE: 'point2D' },
  ];
  const body = `gl_FragColor = tint + vec4(level * middle + centre.x + corner.y, mode * count, 0, 0) / 255.0;
    if (reset || !smooth) gl_FragColor = vec4(1.0);`;
  const { context, filter, differsFrom } = await applied(isf({ INPUTS }, body));
  expect(filter.definition.params).toEqual({
    level: { type: 'number', default: 3, range: [1, 9] },
    middle: { type: 'number', default: 3, range: [2, 4] },
    mode: { type: 'choice', options: ['Low', 'High', 'High (3)'], default: 'High' },
    count: { type: 'integer', default: 2, range: [0, 2] },
    smooth: { type: 'boolean', default: true },
    reset: { type: 'boolean', default: false },
    tint: { type: 'color', default: [0, 0, 0.2, 1] },
    centre: { type: 'point', default: [1, 0] },
    corner: { type: 'vector', default: [0, 0] },
  });
  expect(await differsFrom([10, 14, 51])).toBe(0);
  const grew = await growth(context, async () => {
    filter.set({ mode: 'Low', tint: [0, 0, 1], corner: [0, 20] });
    expect(await differsFrom([30, 10, 255])).toBe(0);
    filter.set({ reset: true });
    expect(await differsFrom([255, 255, 255])).toBe(0);
  });
  expect(grew).toMatchObject({ plans: 0, programsLinked: 0 });
});

test('TIME, TIMEDELTA and FRAMEINDEX follow the frames, and DATE the calendar', async () => {
  const body = 'gl_FragColor = vec4(TIME * 10.0, TIMEDELTA * 10.0, FRAMEINDEX, 255) / 255.0;';
  const { source, filter, differsFrom } = await applied(isf(FILTER, body));
  expect(await differsFrom([0, 0, 0])).toBe(0);
  source.push(PICTURE, { timestamp: 2e6 });
  expect(await differsFrom([20, 20, 1])).toBe(0);
  source.push(PICTURE, { timestamp: 2.5e6 });
  filter.set({ time: 7 });
  expect(await differsFrom([70, 5, 2])).toBe(0);

  const today = (now = new Date()) => [now.getFullYear() - 2000, now.getMonth() + 1, now.getDate(), 255];
  const dated = await applied(isf(FILTER, 'gl_FragColor = vec4(DATE.x - 2000.0, DATE.yz, 255) / 255.0;'));
  const [before, shown] = [today(), pixelAt(await capture(dated.filter), 0, 0)];
  expect([before, today()]).toContainEqual(shown);
});

describe('passes', () => {
  test('each has its index and its size, which may follow an input', async () => {
    const header = {
      INPUTS: [image(), { NAME: 'scale', TYPE: 'float', DEFAULT: 2 }],
      PASSES: [{ TARGET: 'small', WIDTH: 'max(floor($WIDTH / $scale), 1)', HEIGHT: 3 }, {}],
    };
    const body = `if (PASSINDEX == 0) gl_FragColor = vec4(RENDERSIZE / 255.0, 0.2, 0.0);
      else gl_FragColor = vec4(IMG_THIS_PIXEL(small).rgb + vec3(0, 0, IMG_SIZE(small).x / 255.0), 1.0);`;
    const { filter, differsFrom } = await applied(isf(header, body));
    expect(await differsFrom([4, 3, 55])).toBe(0);
    filter.set({ scale: 0.5 });
    expect(await differsFrom([16, 3, 67])).toBe(0);
    await expectError(() => filter.set({ scale: 0 }), 'INVALID_PARAMETER', /small/);
  });

  test.for([
    [true, 204],
    [false, 0],
  ])('a buffer with FLOAT %s', async ([FLOAT, level]) => {
    const body = 'gl_FragColor = PASSINDEX == 0 ? vec4(-0.8) : vec4(-IMG_THIS_PIXEL(kept).rgb, 1.0);';
    const { differsFrom } = await applied(isf({ ...FILTER, PASSES: [{ TARGET: 'kept', FLOAT }, {}] }, body));
    expect(await differsFrom([level, level, level])).toBe(0);
  });

  test.for([
    ['version 2', { PASSES: [{ TARGET: 'sum', PERSISTENT: true }] }],
    ['version 1, by name', { PERSISTENT_BUFFERS: ['sum'], PASSES: [{ TARGET: 'sum' }] }],
    [
      'version 1, sized',
      { PERSISTENT_BUFFERS: { sum: { WIDTH: 1, FLOAT: true } }, PASSES: [{ TARGET: 'sum' }] },
    ],
  ])('a persistent buffer of %s advances with frames alone', async ([, header]) => {
    const INPUTS = [image(), { NAME: 'gain', TYPE: 'float', DEFAULT: 10 }];
    const body = 'gl_FragColor = vec4(IMG_THIS_PIXEL(sum).r + gain / 255.0, 0.0, 0.0, 1.0);';
    const { context, source, filter, differsFrom } = await applied(isf({ INPUTS, ...header }, body));
    for (const timestamp of [1, 2]) source.push(PICTURE, { timestamp });
    context.render();
    expect(await differsFrom(flat(8, 4, [30, 0, 0]))).toBe(0);
    filter.set({ gain: 5 });
    context.render();
    expect(await differsFrom([25, 0, 0])).toBe(0);
  });
});

describe('vertex shaders', () => {
  test('varyings of each shape are interpolated between the corners', async () => {
    const declare = (direction) => `#if __VERSION__ <= 120
varying vec2 flipped[2]; varying mat2 turn; varying float curved;
#else
${direction} vec2 flipped[2]; ${direction} mat2 turn; ${direction} float curved;
#endif`;
    const vertex = `${declare('out')}
void main() {
  isf_vertShaderInit();
  flipped[1] = vec2(1.0 - isf_FragNormCoord.x, isf_FragNormCoord.y);
  turn = mat2(0.0, 1.0, 0.0, 0.0);
  curved = pow(isf_FragNormCoord.y + 1.0, 4.0);
}`;
    const body =
      'gl_FragColor = IMG_NORM_PIXEL(inputImage, flipped[1]); gl_FragColor.b = 8.0 * curved * turn[0][1] / 255.0;';
    const { differsFrom } = await applied(isf(FILTER, body, declare('in')), { vertex });
    const expected = mapped((x, y) => [...pixelAt(mirror(PICTURE), x, y).slice(0, 2), 8 + 30 * (3.5 - y)]);
    expect(await differsFrom(expected)).toBe(0);
  });

  test('it may move the corners', async () => {
    const vertex = 'void main() { vv_vertShaderInit(); gl_Position.xy += 1.0; gl_Position.w = 2.0; }';
    const body = 'gl_FragColor = vec4(gl_FragCoord.xy - 0.5, isf_FragNormCoord.x * 8.0, 255) / 255.0;';
    const { differsFrom } = await applied(isf(FILTER, body), { vertex });
    expect(await differsFrom(mapped((x, y) => (x >= 4 && y < 2 ? [x, 3 - y, 2 * x - 7] : CLEAR)))).toBe(0);
  });
});

test('GLSL ES 1.00 and 3.00 both run', async () => {
  const old = `#extension GL_OES_standard_derivatives : enable
precision mediump float;
#ifndef GL_ES
float distance(vec2 a, vec2 b) { return 9.0; }
#endif
float sample = RENDERSIZE.x, filter = 2.0 * sample, unset;
float round(float x) { return x + 1.0; }`;
  const body = 'gl_FragData[0] = vec4(sample, round(filter), distance(vec2(0), vec2(3, 4)), 255) / 255.0;';
  expect(await (await applied(isf(FILTER, body, old))).differsFrom([8, 17, 5])).toBe(0);
  const modern = isf(
    FILTER,
    'result = texture(inputImage, isf_FragNormCoord);',
    'layout(location = 0) out vec4 result;',
  );
  expect(await (await applied(`#version 300 es\n${modern}`)).differsFrom(PICTURE)).toBe(0);
});

test('a whole number beside a float is one, as on the desktop', async () => {
  const INPUTS = [image(), { NAME: 'bars', TYPE: 'float', DEFAULT: 7 }];
  const above = 'int halved(int first, int size) { return size / 2; }';
  const body =
    'float size = 3.0, unused; float wide = bars / 2; gl_FragColor = vec4(wide > 3 ? wide * 2 : 0.0, halved(0, 5), size, 255) / 255.0;';
  expect(await (await applied(isf({ INPUTS }, body, above))).differsFrom([7, 2, 3])).toBe(0);
});

test('two with the same names fuse with each other, and with the filters after them', async () => {
  const shader = (level, lane) =>
    fromIsf(
      isf(
        { INPUTS: [image(), { NAME: 'amount', TYPE: 'float', DEFAULT: level }] },
        'gl_FragColor = IMG_THIS_PIXEL(inputImage); gl_FragColor[LANE] = shade(Step(seed));',
        `#define LANE ${lane}\nstruct Step { float size; };\nconst float UNIT = ${lane + 1}.0;\nfloat seed = amount;
        float shade(Step step) { return step.size * UNIT / 255.0; }`,
      ),
    )();
  const { context, picture } = await setUp();
  const last = chain(await picture(PICTURE), shader(10, 0), shader(20, 1), colorInvert());
  expect(context.explain(last).passes).toHaveLength(1);
  expect(
    maxDifference(
      await capture(last),
      mapped((x, y, at) => [245, 215, 255 - at(x, y)[2]]),
    ),
  ).toBe(0);
});

test('a picture past the texture limit is captured in tiles that agree on where they are', async () => {
  const { picture } = await setUp({ maxTextureSize: 256 });
  const large = noise(300, 20);
  const body =
    'gl_FragColor = IMG_THIS_PIXEL(inputImage); gl_FragColor.rg = mod(gl_FragCoord.xy - 0.5, 200.0) / 255.0;';
  const filter = (await picture(large)).pipe(fromIsf(isf(FILTER, body))());
  const expected = paint(300, 20, (x, y) => [x % 200, 19 - y, pixelAt(large, x, y)[2]]);
  expect(maxDifference(await capture(filter), expected)).toBe(0);
});

test('a transition is a type of Transition', async () => {
  const INPUTS = [image('startImage'), image('endImage'), { NAME: 'progress', TYPE: 'float' }];
  const body =
    'gl_FragColor = isf_FragNormCoord.x < progress ? IMG_THIS_PIXEL(endImage) : IMG_THIS_PIXEL(startImage);';
  const { context, feed } = await setUp();
  const transition = feed(PICTURE).pipe(new Transition({ context, width: 8, height: 4 }));
  void transition.switchTo(feed(flat(8, 4, RED)), { type: fromIsf(isf({ INPUTS }, body)), clock: 'manual' });
  transition.progress = 0.25;
  expect(
    maxDifference(
      await capture(transition),
      mapped((x, y, at) => (x < 2 ? RED : at(x, y))),
    ),
  ).toBe(0);
});

test('a generator goes into a preset, and comes out of it', async () => {
  const { context } = await setUp();
  const header = { INPUTS: [{ NAME: 'tint', TYPE: 'color' }] };
  const factory = fromIsf(isf(header, 'gl_FragColor = tint;'), { name: 'tinted' });
  const preset = savePreset(factory({ context, tint: [0, 0, 1], outputSize: [2, 2] }));
  const { output } = loadPreset(JSON.stringify(preset), { context, filters: [factory] });
  expect(maxDifference(await capture(output), flat(2, 2, BLUE))).toBe(0);
});

test('a file as people save it reads like a clean one', async () => {
  const clean = isf(FILTER, 'gl_FragColor = IMG_THIS_PIXEL(inputImage);', '#define A \\\n 1 // déjà vu');
  for (const text of [
    `\ufeff${clean.replaceAll('\n', '\r\n')}`,
    clean.replaceAll('\n', '\r'),
    clean.replaceAll(' ', '\u00a0'),
    `// A licence.\n/* And more of it. */\n${clean.replace('"image"', '"image",')}`,
  ])
    expect(await (await applied(text)).differsFrom(PICTURE)).toBe(0);
});

test.for([
  ['void main() {}', 'INVALID_FILTER', /no ISF header/],
  ['/*{\n"INPUTS": [\n{ "NAME" "a" }]}*/', 'INVALID_FILTER', /line 3: The ISF header is not JSON/],
  ['/*{ "INPUTS": []', 'INVALID_FILTER', /never ends/],
  [
    '/*{}*/\nvarying vec2 left;\nvoid main() { left; }',
    'INVALID_FILTER',
    /line 2: No vertex shader sets left/,
  ],
  ['/*{}*/', 'INVALID_FILTER', /no main/],
  [{ INPUTS: {} }, 'INVALID_FILTER', /line 2: INPUTS must be a list/],
  [{ INPUTS: [{ TYPE: 'float' }] }, 'INVALID_FILTER', /NAME in INPUTS is undefined/],
  [{ INPUTS: [image('a; b')] }, 'INVALID_FILTER', /line 4: A NAME in INPUTS is 'a; b'/],
  [{ INPUTS: [image(), image()] }, 'INVALID_FILTER', /inputImage is declared twice/],
  [{ INPUTS: [{ NAME: 'a', TYPE: 'text' }] }, 'INVALID_FILTER', /TYPE of a is 'text'/],
  [
    { INPUTS: [{ NAME: 'a', TYPE: 'color', DEFAULT: 1 }] },
    'INVALID_FILTER',
    /DEFAULT of a is 1. It must be 4/,
  ],
  [{ INPUTS: [{ NAME: 'a', TYPE: 'audioFFT' }] }, 'UNSUPPORTED', /line 5: a has the TYPE audioFFT/],
  [{ IMPORTED: { sky: { TYPE: 'cube' } } }, 'UNSUPPORTED', /cube map/],
  [{ ISFVSN: '3.0' }, 'UNSUPPORTED', /ISFVSN is '3.0'/],
  [{ PASSES: [{ TARGET: 'a', WIDTH: '$WIDE / 2' }] }, 'INVALID_FILTER', /WIDTH of a.*\$WIDE is not known/],
  [{ PASSES: [{ TARGET: 'a', WIDTH: 'alert(1)' }] }, 'INVALID_FILTER', /alert\(\) is not known/],
  [{ IMPORTED: Array(201).fill('a') }, 'TOO_LARGE', /200 IMPORTED/],
  [{ PASSES: Array(65).fill({}) }, 'TOO_LARGE', /64 PASSES/],
])('%j is refused by name', async ([given, code, message]) => {
  await expectError(() => fromIsf(typeof given === 'string' ? given : isf(given, '')), code, message);
});
