import { capture, defineFilter, Scene } from 'framepipe';
import { brightness } from 'framepipe/filters';
import { expect, test } from 'vitest';
import { maxDifference } from '../../support/compare.js';
import { setUp } from '../../support/headless.js';
import { paint } from '../../support/images.js';
import { factories, sampleOf } from '../../support/samples.js';
import { watchUndefined } from '../../support/strict-glsl.js';

/** Flat patches of each corner of the colour cube, at each kind of alpha. The sides are odd, so a pixel is central. */
const EXTREMES = paint(33, 13, (x, y) => [
  ...[4, 8, 16].map((bit) => (x & bit ? 255 : 0)),
  [255, 0, 1, 255][y >> 2],
]);

/** Sizes and counts past this only take longer. */
const LARGEST = 100;

function extremesOf({ type, range = [], limits = [], options, default: usual }) {
  if (type === 'number' || type === 'integer')
    return [...new Set([...range, ...limits, 0])].filter(
      (value) => Math.abs(value) <= LARGEST && !(value < limits[0] || value > limits[1]),
    );
  if (type === 'color' || type === 'vector') return [0, 1].map((level) => usual.map(() => level));
  return type === 'boolean' ? [!usual] : (options ?? []);
}

async function setUpStrictly(precision) {
  const { context, picture } = await setUp({ precision });
  return { seen: watchUndefined(context.gl), source: await picture(EXTREMES) };
}

test.for(['pow(image.rgb - 0.5, vec3(2.0))', 'image.rgb / image.rgb', 'smoothstep(1.0, image.r, image.rgb)'])(
  'the watch notices %s',
  async (expression) => {
    for (const precision of ['unorm8', 'float16']) {
      const { seen, source } = await setUpStrictly(precision);
      await capture(source.pipe(defineFilter({ name: 'careless', glsl: `return ${expression};` })()));
      expect(seen.draws).toBeGreaterThan(0);
    }
  },
);

// In float16, where colour may be negative or over 1, a filter meets all that it would in 8 bits and more.
test('no filter has an undefined result at the ends of its parameters', async () => {
  const { seen, source } = await setUpStrictly('float16');
  const shift = source.pipe(brightness());
  const faults = [];
  for (const [name, { definition }] of factories()) {
    const filter = await sampleOf(name, shift);
    const settings = Object.entries(definition.params ?? {}).flatMap(([key, spec]) =>
      extremesOf(spec).map((value) => ({ [key]: value })),
    );
    for (const setting of [{}, ...settings]) {
      const { params } = filter;
      filter.set(setting);
      for (const level of [0, -0.5, 0.5]) {
        shift.set({ brightness: level });
        await capture(filter);
      }
      if (seen.draws) faults.push(`${name} ${JSON.stringify(setting)}`);
      seen.draws = 0;
      filter.set(params);
    }
  }
  expect(faults).toEqual([]);
}, 400_000);

test('a layer that shrinks away to nothing leaves its scene as it was', async () => {
  const { source } = await setUpStrictly();
  const scene = new Scene({ context: source.context, width: 4, height: 4, background: [1, 0, 0] });
  const layer = scene.add(source, { x: 1.25, height: 4, scaleFilter: 'bicubic' });
  for (const width of [1e-4, 1e-8, 1e-12, 1e-50]) {
    layer.set({ width });
    expect([width, maxDifference(await capture(scene), [255, 0, 0, 255])]).toEqual([width, 0]);
  }
});
