import { capture, defineFilter, FrameHistory, loadPreset, savePreset } from 'framepipe';
import * as filters from 'framepipe/filters';
import { describe, expect, test } from 'vitest';
import { maxDifference } from '../support/compare.js';
import { chain, expectError } from '../support/graph.js';
import { setUp } from '../support/headless.js';
import { flat, noise, photo } from '../support/images.js';
import { applyAll } from '../support/reference.js';
import { factories, sampleOf } from '../support/samples.js';

const { crop, gaussianBlur, normalBlend, sepia, solidColorGenerator } = filters;

/** As the first release wrote it. This text must always load. */
const VERSION_1 = `{
  "version": 1,
  "nodes": [
    { "filter": "sepia", "params": { "intensity": 0.5 }, "inputs": [{ "asset": "input" }] },
    { "filter": "contrast", "params": { "contrast": 1.5 }, "inputs": [{ "node": 0 }] }
  ],
  "outputs": [{ "node": 1 }]
}`;

test.for([
  ['as written', VERSION_1],
  [
    'with a byte-order mark, CRLF, a comment and a trailing comma',
    `\uFEFF// Warm\n${VERSION_1.replace('}]\n}', '}],\n}')}`.replaceAll('\n', '\r\n'),
  ],
])('version 1 loads %s', async ([, text]) => {
  const image = noise(9, 7);
  const { output } = loadPreset(text, { filters, assets: { input: (await setUp()).feed(image) } });
  const expected = applyAll(image, [
    ['sepia', { intensity: 0.5 }],
    ['contrast', { contrast: 1.5 }],
  ]);
  expect(maxDifference(await capture(output), expected)).toBeLessThanOrEqual(1);
  expect(savePreset(output)).toEqual(JSON.parse(VERSION_1));
});

test('a branching graph with a generator comes back whole in another context', async () => {
  const [here, there] = [await setUp(), await setUp()];
  const shared = here.feed(photo(24, 16)).pipe(sepia({ intensity: 0.3 }));
  const blend = chain(shared, gaussianBlur({ outputSize: [12, 8] }), sepia({ bypass: true }), normalBlend());
  solidColorGenerator({ context: here.context, color: [1, 0, 0, 0.5] }).pipe(blend);
  const ends = [blend, shared.pipe(crop({ cropRegion: [0.25, 0, 0.5, 1] }))];
  const { outputs, nodes } = loadPreset(JSON.stringify(savePreset(ends)), {
    filters,
    assets: { input: there.feed(photo(24, 16)) },
  });
  expect(nodes).toHaveLength(6);
  for (const [index, end] of ends.entries())
    expect(maxDifference(await capture(outputs[index]), await capture(end))).toBe(0);
});

test("every filter's parameters survive the trip", async () => {
  const source = await (await setUp()).picture(photo(48, 32));
  for (const [name, { definition }] of factories()) {
    const filter = await sampleOf(name, source);
    const custom = Object.entries(filter.params).filter(
      ([key, value]) => value && definition.params?.[key]?.type === 'custom',
    );
    const assets = { ...Object.fromEntries(custom), ...filter.inputs };
    const { output } = loadPreset(JSON.stringify(savePreset(filter, { assets })), {
      filters,
      assets,
      context: source.context,
    });
    expect([output.name, output.params]).toEqual([name, filter.params]);
  }
});

test('what is not plain data travels by name', async () => {
  const params = {
    tint: {
      type: 'custom',
      default: undefined,
      expected: 'a Map',
      check: (value) => (value instanceof Map ? value : undefined),
    },
  };
  const tinted = defineFilter({
    name: 'tinted',
    params,
    uniforms: ({ tint }) => ({ red: tint?.get('red') ?? 0 }),
    glsl: 'return vec3(red, 0.0, 0.0);',
  });
  const { context, feed } = await setUp();
  const [input, tint] = [feed(flat(2, 2, [])), new Map([['red', 0.2]])];
  const filter = input.pipe(tinted({ tint }));
  await expectError(() => savePreset(filter), 'INVALID_ARGUMENT', /tint of tinted.*assets/);
  const { output } = loadPreset(savePreset(filter, { assets: { tint } }), {
    filters: [tinted],
    assets: { input, tint: new Map([['red', 0.4]]) },
  });
  expect(maxDifference(await capture(output), [102, 0, 0])).toBe(0);

  const blend = input.pipe(normalBlend());
  feed().pipe(blend);
  await expectError(() => savePreset(blend), 'INVALID_ARGUMENT', /FrameSource.*assets/);
  await expectError(
    () => savePreset(new FrameHistory({ context }).pipe(sepia())),
    'INVALID_ARGUMENT',
    /FrameHistory/,
  );
});

describe('a bad preset names its field and changes nothing', () => {
  test.for([
    ['"version": 1', '"version": 3', /version is 3/],
    ['"contrast",', '"constructor",', /nodes\[1\]\.filter is 'constructor'/],
    ['"contrast": 1.5', '"kontrast": 1.5', /nodes\[1\]\.params.*'kontrast'/],
    ['"contrast": 1.5', '"contrast": "high"', /nodes\[1\]\.params.*'high'/],
    ['"contrast": 1.5', '"__proto__": 1', /nodes\[1\]\.params.*'__proto__'/],
    [
      '"contrast": 1.5',
      '"contrast": { "asset": "toString" }',
      /nodes\[1\]\.params\.contrast needs the asset 'toString'/,
    ],
    [
      '"contrast", "params": { "contrast": 1.5 }',
      '"crop", "params": { "cropRegion": [0, 0, 2, 1] }',
      /nodes\[1\]\.params.*cropRegion/,
    ],
    ['"contrast": 1.5', '"contrast": { "node": 1 }', /nodes\[1\]\.params\.contrast.*earlier/],
    ['"node": 0', '"node": 1', /nodes\[1\]\.inputs\[0\].*earlier/],
    ['{ "node": 0 }', '{ "node": 0 }, { "node": 0 }', /nodes\[1\]\.inputs\[1\].*no input 1/],
    ['"input"', '"https://example.com/a.png"', /inputs\[0\] needs the asset/],
    ['"filter": "sepia"', '"glsl": "", "filter": "sepia"', /nodes\[0\] has an unknown field 'glsl'/],
    ['[{ "node": 1 }]', '[]', /outputs is empty/],
    ['"outputs"', '"outputs" "', /line and column.*7:13/],
  ])('%s → %s', async ([good, bad, message]) => {
    const input = (await setUp()).feed(noise(4, 4));
    await expectError(
      () => loadPreset(VERSION_1.replace(good, bad), { filters, assets: { input } }),
      'INVALID_PRESET',
      message,
    );
    // The build has another name for this internal field, so only the source is checked.
    expect([...(input.readers ?? [])]).toEqual([]);
  });

  test('past the limits', async () => {
    await expectError(() => loadPreset(' '.repeat(5e6), { filters }), 'TOO_LARGE', /characters/);
    await expectError(
      () => loadPreset({ version: 1, nodes: Array(2001), outputs: [] }, { filters }),
      'TOO_LARGE',
      /2001 entries/,
    );
  });
});
