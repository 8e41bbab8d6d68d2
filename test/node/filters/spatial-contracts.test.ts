// What every blur, warp, stylisation and effect promises, whatever its formula.
import { draw } from 'framepipe';
import { describe, expect, test } from 'vitest';
import { readNode } from '../../../src/readback/read-node.js';
import * as blurs from '../../../src/filters/blur/index.js';
import * as effects from '../../../src/filters/effect/index.js';
import * as geometry from '../../../src/filters/geometry/index.js';
import * as photography from '../../../src/filters/photo/index.js';
import * as stylize from '../../../src/filters/stylize/index.js';
import { meanDifference, shareOff } from '../../support/compare.js';
import { growth } from '../../support/graph.js';
import { setUp } from '../../support/headless.js';
import { paint, photo, pixelAt, slice, smooth, translucent } from '../../support/images.js';
import { sampleOf } from '../../support/samples.js';
import { stored } from '../../support/stored.js';

const NAMES = Object.keys({ ...blurs, ...geometry, ...stylize, ...effects, ...photography });

/** The settings that a slider or a drag passes through. */
function* sweep(specs = {}) {
  for (const [name, { type, range }] of Object.entries(specs)) {
    const round = type === 'integer' ? Math.round : Number;
    const values = range ? [range[0], round(0.7 * range[0] + 0.3 * range[1]), range[1]] : [];
    if (type === 'point' && !name.endsWith('TileSize')) values.push([0, 0], [0.5, 0.5], [1, 1]);
    for (const value of values) yield [name, value];
  }
}

test.for(NAMES)('%s gives no NaN and compiles nothing as its sliders move', async (name) => {
  const { context, picture } = await setUp({ precision: 'float16' });
  const image = translucent(photo(15, 9));
  image.data.set([0, 0, 0, 255]);
  const filter = await sampleOf(name, await picture(image));
  const start = filter.params;
  const isFinite = async () => (await readNode(filter, { float: true })).values.every(Number.isFinite);
  expect(await isFinite()).toBe(true);
  const grown = await growth(context, async () => {
    for (const [key, value] of sweep(filter.definition.params)) {
      filter.set({ ...start, [key]: value });
      expect(await isFinite(), `${key} ${value}`).toBe(true);
    }
  });
  expect(grown.programsLinked).toBe(0);
});

/** Gradients with a few hard edges. */
function scene(width, height) {
  const base = smooth(width, height);
  return paint(width, height, (x, y) => {
    const inDisc = Math.hypot(x - 0.4 * width, y - 0.55 * height) < 0.25 * height;
    const inBar = Math.abs(x - 0.77 * width) < 0.04 * width;
    return pixelAt(base, x, y).with(1, inDisc ? 230 : inBar ? 20 : pixelAt(base, x, y)[1]);
  });
}

const cutOut = (image) =>
  paint(image.width, image.height, (x, y) =>
    pixelAt(image, x, y).with(
      3,
      255 * (0.45 * image.height - Math.hypot(x - image.width / 2, y - image.height / 2)),
    ),
  );

const SHAPED = ['dropShadow', 'glow', 'outline'];
const opaque = scene(640, 480);

describe('case 32: a 4× export scaled down matches its preview', () => {
  // A map of single pixels cannot be reduced, so `jfaVoronoi` has no preview.
  test.for(NAMES.filter((name) => name !== 'jfaVoronoi'))('%s', async (name) => {
    const { context, picture } = await setUp();
    const filter = await sampleOf(
      name,
      await picture(SHAPED.includes(name) ? cutOut(opaque) : opaque, { previewSize: 160 }),
    );
    let preview;
    filter.addTarget({ receive: ({ framebuffer }) => (preview = stored(framebuffer)) });
    context.render();
    const { width, height } = (preview = await preview);
    expect(width).toBeLessThan(220);
    expect(meanDifference(preview, await stored(filter, { size: [width, height] }))).toBeLessThan(2);
  });
});

describe('past the texture limit it exports in tiles, with no seam', () => {
  const textured = photo(531, 377);
  test.for(NAMES)('%s', async (name) => {
    const results = [];
    for (const maxTextureSize of [undefined, 256]) {
      const source = await (
        await setUp({ maxTextureSize })
      ).picture(SHAPED.includes(name) ? cutOut(textured) : textured);
      results.push(await stored(await sampleOf(name, source)));
    }
    expect(shareOff(...results, 2)).toBeLessThan(0.001);
  });
});

describe('a warp says where it reads', () => {
  const WARPS = NAMES.filter((name) =>
    /Distortion|swirl|phere|ixellate|transform|rotate|(zoom|motion)Blur/.test(name),
  );
  const REGIONS = [
    [3, 5, 9, 7],
    [40, 28, 11, 12],
    [57, 15, 6, 9],
    [70, 50, 17, 11],
  ];

  test.for(WARPS)('%s, at the ends of its ranges too', async (name) => {
    // A region of a reduced picture uploads only what is asked for, so too short a reach reads wrong pixels.
    const filter = await sampleOf(name, await (await setUp()).picture(photo(97, 61), { previewSize: 20 }));
    const start = filter.params;
    for (const [key, value] of [['bypass', false], ...sweep(filter.definition.params)]) {
      const whole = await stored(filter.set({ ...start, [key]: value }));
      for (const region of REGIONS)
        expect(shareOff(await stored(filter, { region }), slice(whole, region), 2), `${key} ${value}`).toBe(
          0,
        );
    }
  });

  test.for(WARPS)('%s, without asking for much more', async (name) => {
    const { params, definition } = await sampleOf(name, await (await setUp()).picture(photo(4, 3)));
    const image = draw({ name: 'photo', size: [8000, 6000], glsl: 'return vec3(0.0);' });
    const readOfImage = ({ reads: [read] }) => (read.recipe === image ? read : readOfImage(read.recipe));
    const { reach } = readOfImage(definition.build(params, [image]));
    for (let x = 0; x < 1; x += 1 / 32)
      for (let y = 0; y < 1; y += 1 / 32)
        expect(Math.max(...reach([x, y, 1 / 32, 1 / 32]).slice(2))).toBeLessThan(0.5);
  });
});
