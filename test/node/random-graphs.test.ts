import fc from 'fast-check';
import { capture, defineFilter, FramepipeError } from 'framepipe';
import * as filters from 'framepipe/filters';
import { expect, test } from 'vitest';
import { maxDifference } from '../support/compare.js';
import { recordGlErrors } from '../support/gl-errors.js';
import { identity, recorder } from '../support/graph.js';
import { setUp } from '../support/headless.js';
import { noise, random, smooth } from '../support/images.js';
import { i420Init, toI420 } from '../support/yuv.js';

const fade = defineFilter({
  name: 'fade',
  params: { by: { type: 'number', default: 1 } },
  alpha: 'straight',
  glsl: 'return vec4(image.rgb, image.a * by);',
});

/** Each takes a number from 0 to 1. None amplifies much, so that rounding stays small. */
const MAKERS = [
  (t) => filters.brightness({ brightness: t - 0.5 }),
  (t) => filters.contrast({ contrast: 0.5 + 0.6 * t }),
  (t) => filters.hue({ hue: 20 * t }),
  (t) => filters.saturation({ saturation: t }),
  (t) => filters.sepia({ intensity: t }),
  (t) => filters.vignette({ vignetteCenter: [t, 1 - t] }),
  (t) => filters.sharpen({ sharpness: -t / 5 }),
  (t) => filters.gaussianBlur({ blurRadiusInPixels: 5 * t }),
  (t) => filters.crop({ cropRegion: [t / 4, 0.1, 0.7, 0.9 - t / 4] }),
  (t) => filters.contrast({ contrast: 0.9, outputSize: [5 + Math.round(40 * t), 17] }),
  (t) => filters.alphaMask({ alphaSide: t < 0.5 ? 'left' : 'bottom' }),
  (t) => fade({ by: t }),
  () => filters.normalBlend(),
  () => filters.normalBlend(),
];

const step = fc.record({
  maker: fc.nat(MAKERS.length - 1),
  amount: fc.nat(100),
  back: fc.tuple(fc.nat(2), fc.nat(9)),
});

async function sourcesIn({ picture, feed }) {
  const video = smooth(32, 24);
  return [
    await picture(noise(32, 24, { alpha: (next) => next() })),
    await picture(noise(21, 33, { seed: 2 })),
    feed(toI420(video), i420Init(video)),
  ];
}

function buildGraph(sources, steps) {
  const nodes = [...sources];
  for (const { maker, amount, back } of steps) {
    const filter = MAKERS[maker](amount / 100);
    for (let input = 0; input < (filter.name === 'normalBlend' ? 2 : 1); input++)
      nodes.at(-1 - (back[input] % nodes.length)).pipe(filter, input);
    nodes.push(filter);
  }
  return nodes.slice(sources.length);
}

test('random branching graphs give the same pixels fused and unfused, and release all they took', async () => {
  const worlds = [];
  for (const fuse of [true, false]) {
    const world = await setUp({ fuse });
    const sources = await sourcesIn(world);
    for (const source of sources) {
      // Drawing a source once makes it take its textures.
      const drawn = source.pipe(identity());
      await capture(drawn);
      drawn.dispose();
    }
    worlds.push({ context: world.context, sources, held: world.context.stats.references });
  }
  const property = fc.asyncProperty(
    fc.array(step, { minLength: 2, maxLength: 10, size: 'max' }),
    async (steps) => {
      const results = [];
      for (const { context, sources, held } of worlds) {
        const nodes = buildGraph(sources, steps);
        nodes[steps[0].amount % nodes.length].pipe(recorder());
        context.render();
        results.push(await capture(nodes.at(-1), { premultiplied: true }));
        for (const node of nodes) node.dispose();
        context.render();
        expect(context.stats.references).toBe(held);
      }
      // Each stored stage rounds by half a level.
      expect(maxDifference(...results)).toBeLessThanOrEqual(1 + Math.ceil(steps.length / 2));
    },
  );
  await fc.assert(property, { seed: 2027, numRuns: 100 });
});

test('case 20: 10,000 random steps leave no reference behind', async () => {
  const { context, feed, picture, errors } = await setUp();
  const glErrors = recordGlErrors(context);
  const next = random(20);
  const pick = (list) => list[Math.floor(next() * list.length)];
  const broken = defineFilter({ name: 'broken', glsl: 'return oops;' });
  const throwing = defineFilter({
    name: 'throwing',
    uniforms: () => ({ x: () => JSON.parse('{') }),
    glsl: 'return vec3(x);',
  });
  const makers = [
    filters.sepia,
    filters.normalBlend,
    filters.normalBlend,
    filters.gaussianBlur,
    filters.lowPass,
    filters.crop,
    broken,
    throwing,
  ];
  const targets = [recorder(), recorder({ skipsFrames: true }), { receive: () => JSON.parse('{') }];
  const cameras = [feed(), feed()];
  const sources = [...cameras, await picture(noise(4, 4))];
  const nodes = makers.map((make) => make());
  let captures = 0;
  const actions = [
    () => pick([...sources, ...nodes]).pipe(pick(nodes), pick([0, 0, 1])),
    () => pick(sources).pipe(pick(nodes)),
    () => pick(nodes).pipe(pick(targets)),
    () => pick(nodes).removeTarget(pick([...nodes, ...targets])),
    () => pick(cameras).push(noise(pick([4, 4, 6]), 4)),
    () => pick(nodes).set({ outputSize: pick([undefined, [3, 3]]) }),
    () => capture(pick(nodes)).then(() => captures++),
    () => context.render(),
    () => {
      const index = Math.floor(next() * nodes.length);
      nodes[index].dispose();
      nodes[index] = makers[index]();
    },
  ];
  for (let count = 0; count < 10_000; count++) {
    await (async () => pick(actions)())().catch((error) => expect(error).toBeInstanceOf(FramepipeError));
  }
  for (const node of [...nodes, ...sources]) node.dispose();
  context.render();
  expect(captures).toBeGreaterThan(200);
  expect(new Set(errors.splice(0).map((error) => error.code))).toEqual(
    new Set(['CALLBACK_FAILED', 'INVALID_FILTER', 'SHADER_FAILED']),
  );
  expect(context.stats).toMatchObject({ references: 0, bytesInUse: 0 });
  context.trim();
  expect([context.stats.textures, glErrors()]).toEqual([0, []]);
});
