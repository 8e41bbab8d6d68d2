// What every convolution, detector, generator, morphology, reduction and temporal filter promises, whatever its formula.
import { capture, defineFilter } from 'framepipe';
import { describe, expect, test } from 'vitest';
import * as convolution from '../../../src/filters/convolution/index.js';
import * as feature from '../../../src/filters/feature/index.js';
import * as generator from '../../../src/filters/generator/index.js';
import * as morphology from '../../../src/filters/morphology/index.js';
import * as reduction from '../../../src/filters/reduction/index.js';
import * as temporal from '../../../src/filters/temporal/index.js';
import { maxDifference } from '../../support/compare.js';
import { growth, recorder } from '../../support/graph.js';
import { setUp } from '../../support/headless.js';
import { noise, paint, pixelAt } from '../../support/images.js';
import { sampleOf } from '../../support/samples.js';

const FILTERS = { ...convolution, ...feature, ...generator, ...morphology, ...reduction, ...temporal };

/** White where a channel is NaN or infinite, which a capture's bytes would hide. */
const notFinite = defineFilter({
  name: 'notFinite',
  alpha: 'data',
  glsl: 'return vec4(!all(lessThan(abs(image), vec4(1e30))));',
});

/** Noise with patches of black, of white and of nothing, where formulas divide by zero. */
const grain = noise(33, 21, { alpha: (next) => next() });
const AWKWARD = paint(
  33,
  21,
  (x, y) =>
    [
      [0, 0, 0, 0],
      [0, 0, 0],
      [255, 255, 255],
    ][Math.floor(x / 7)] ?? pixelAt(grain, x, y),
);

test.for(Object.keys(FILTERS))('%s: no slider gives NaN or compiles a shader', async (name) => {
  const { context, picture } = await setUp({ precision: 'float16' });
  const filter = await sampleOf(name, await picture(AWKWARD));
  const probe = filter.pipe(notFinite());
  const check = async () => expect(maxDifference(await capture(probe), [0, 0, 0, 0])).toBe(0);
  await check();
  const sweep = async () => {
    for (const [key, { type, range }] of Object.entries(filter.definition.params ?? {})) {
      const before = filter.params[key];
      for (const value of range ? [...range, (range[0] + range[1]) / 3] : []) {
        filter.set({ [key]: type === 'integer' ? Math.ceil(value) : value });
        await check();
      }
      filter.set({ [key]: before });
    }
  };
  expect(await growth(context, sweep)).toMatchObject({ programsLinked: 0 });
});

describe('case 32: a 4× export, scaled down, looks like the preview', () => {
  // The preview has no grain to work on, so the scene has none: gradients, and soft edges at two scales.
  const scene = paint(320, 240, (x, y) => {
    const blob = 50 * Math.tanh(3 * Math.sin(x / 23) * Math.sin(y / 19));
    return [100 + x / 4 + blob, 170 - y / 3 + blob, 120 + 40 * Math.sin((x + y) / 31)];
  });

  test.for([
    [
      'convolution3x3',
      {
        convolutionKernel: [
          [0, 0, 0],
          [-3, 1, 3],
          [0, 0, 0],
        ],
      },
    ],
    ['emboss', { intensity: 0.5 }],
    ['sharpen', { sharpness: 0.3 }],
    ['unsharpMask', { blurRadiusInPixels: 12, intensity: 2 }],
    ['median', {}],
    ['sobelEdgeDetection', {}],
    ['prewittEdgeDetection', {}],
    ['sketch', {}],
    ['xyDerivative', {}],
    ['perlinNoise', { scale: 3 }],
    ['histogramEqualization', {}],
    ['averageColor', {}],
    ...Object.keys(morphology).flatMap((name) => [1, 10].map((radius) => [name, { radius }])),
  ])('%s %j', async ([name, params]) => {
    const { context, picture } = await setUp();
    const filter = (await picture(scene, { previewSize: 80 })).pipe(FILTERS[name](params));
    const target = filter.pipe(recorder({ pixels: true }));
    context.render();
    const [preview, exported] = [await target.frames[0], await capture(filter, { size: [80, 60] })];
    const total = preview.data.reduce((sum, level, at) => sum + Math.abs(level - exported.data[at]), 0);
    expect(total / (80 * 60 * 3)).toBeLessThan(2);
  });
});
