// Every mistake in GLSL is reported on its own line of the user's text, in the user's words.
import { capture, defineFilter, FramepipeError } from 'framepipe';
import { fromGlTransition, fromIsf, fromShadertoy } from 'framepipe/shaders';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { expectError } from '../../support/graph.js';
import { setUp } from '../../support/headless.js';
import { noise } from '../../support/images.js';

const own = (glsl) => () => defineFilter({ name: 'mine', glsl });
const MAIN = 'void mainImage(out vec4 c, vec2 p) { c = vec4(1.0); }';
const ISF = '/*{\n"INPUTS": []\n}*/\n';

test.for([
  [
    'an unclosed if',
    own('float a = 1.0;\nif (a > 0.0) {\n  a = 0.0;\nreturn vec3(a);'),
    'GLSL',
    2,
    /never closed/,
  ],
  [
    'an unclosed if in a loop',
    own('for (int i = 0; i < 2; i++) {\n  if (i > 0) {\n    continue;\n}\nreturn vec3(0.0);'),
    'GLSL',
    2,
    /never closed/,
  ],
  ['a stray brace', own('float a = 1.0;\n\n}\nreturn vec3(a);'), 'GLSL', 3, /closes nothing/],
  ['a missing return', own('float a = 1.0;\na += 1.0;'), 'GLSL', 2, /return/],
  [
    'a transition',
    () => fromGlTransition('uniform float\n  size;\nvec4 transition(vec2 uv) {\n  return uv.z;\n}'),
    'GLSL',
    4,
    /out of range/,
  ],
  [
    'a reserved name',
    () => fromIsf(`${ISF}void main() {\n  gl_FragColor = sample;\n}`),
    'GLSL',
    5,
    /^'sample' : undeclared/,
  ],
  [
    'an initialiser',
    () => fromIsf(`${ISF}float a = 1.0,\n  b = nothing;\nvoid main() {}`),
    'GLSL',
    5,
    /'nothing'/,
  ],
  [
    'a vertex shader',
    () => fromIsf(`${ISF}void main() {}`, { vertex: 'void main() {\n\n  gl_Position = 1;\n}' }),
    'vertex GLSL',
    3,
    /convert/,
  ],
  [
    'after comments and conditions',
    () => fromShadertoy(`/* a\nb */\n#if 0\nx\n#endif\n#define A \\\n 1\nfloat f() { return g(); }\n${MAIN}`),
    'GLSL',
    8,
    /^'g'/,
  ],
  [
    'the common part',
    () => fromShadertoy(MAIN, { common: '\nfloat f() {\n  return 1.0;' }),
    'Common',
    2,
    /never closed/,
  ],
  [
    'a buffer',
    () =>
      fromShadertoy(MAIN.replace('vec4(1.0)', 'texture(iChannel0, p)'), {
        channels: ['B'],
        buffers: { B: { glsl: `${MAIN}\nfloat f() { }` } },
      }),
    'Buffer B',
    2,
    /return/,
  ],
  ['an open #if', () => fromShadertoy(`\n#ifdef A\n${MAIN}`), 'GLSL', 2, /no #endif/],
  [
    'a macro that never ends',
    () => fromShadertoy(`#define A A+A\n#if A\n#endif\n${MAIN}`),
    'GLSL',
    2,
    /condition/,
  ],
])('%s', async ([, define, part, line, complaint]) => {
  const { context, feed } = await setUp();
  const error = await (async () => {
    const filter = define()({ context });
    for (let input = 0; input < (filter.definition.inputCount || 1); input++) feed(noise(2, 2)).pipe(filter);
    await capture(filter);
  })().catch((thrown) => thrown);
  expect(error).toMatchObject({
    code: 'SHADER_FAILED',
    fault: { part, line, complaint: expect.stringMatching(complaint) },
  });
  expect(error.message).not.toMatch(/fp_|host_/);
});

test('the message quotes the line as it was written', async () => {
  const { context } = await setUp();
  const filter = fromIsf(`${ISF}float filter = nothing; // why\nvoid main() {}`, { name: 'mine' })({
    context,
  });
  await expectError(
    () => capture(filter),
    'SHADER_FAILED',
    /mine .* line 4, "float filter = nothing; \/\/ why"/,
  );
});

test('damaged text is read, or refused with a code', () => {
  const whole = `/*{"INPUTS":[{"NAME":"a","TYPE":"long","VALUES":[1],"LABELS":["x"]}],"IMPORTED":{"b":{}},
"PASSES":[{"TARGET":"c","WIDTH":"floor($WIDTH/2)"}]}*/
#if defined(A) || 1 < 2\nuniform vec2 d[2], e; // = vec2(1.0)\n#else\nlayout(x) in vec2 f[2];\n#endif
float g = (1.0), h;\nvoid main() { transition; mainImage; }`;
  const place = fc.nat(whole.length);
  const edit = fc.tuple(place, fc.nat(12), fc.constantFrom('', ...'{}[]();,#"*/\\\n', 'null', '[]'));
  const damaged = fc
    .array(edit, { maxLength: 3 })
    .map((edits) =>
      edits.reduce((text, [at, cut, put]) => text.slice(0, at) + put + text.slice(at + cut), whole),
    );
  const check = (text) => {
    for (const read of [fromIsf, fromShadertoy, fromGlTransition, (vertex) => fromIsf(whole, { vertex })]) {
      try {
        expect(read(text)).toBeTypeOf('function');
      } catch (error) {
        expect(error).toBeInstanceOf(FramepipeError);
      }
    }
  };
  fc.assert(fc.property(damaged, check), { seed: 21, numRuns: 1000 });
});
