import { capture, captureBlob, defineFilter, draw, measure, Scene } from 'framepipe';
import * as filters from 'framepipe/filters';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { maxDifference, shareOff } from '../support/compare.js';
import { chain, expectError, growth, identity } from '../support/graph.js';
import { setUp } from '../support/headless.js';
import { flat, paint, photo, pixelAt, slice } from '../support/images.js';
import { stored } from '../support/stored.js';

const { averageColor, gaussianBlur, histogram, normalBlend, sharpen } = filters;
const LIMIT = 256;
const PHOTO = photo(601, 433);
const VEILED = paint(601, 433, (x, y) => [...pixelAt(PHOTO, x, y).slice(0, 3), (x + 2 * y) % 300]);

/** What `use(source)` gives with room to spare, and then under the limit, where it must leave nothing behind. */
async function bothWays(image, use, limit = LIMIT) {
  const results = [];
  for (const maxTextureSize of [undefined, limit]) {
    const { context, picture } = await setUp({ maxTextureSize });
    results.push(await use(await picture(image)));
    context.trim();
    if (maxTextureSize) expect(context.stats.references).toBe(0);
  }
  return results;
}

const swirled =
  'vec2 at = uv - 0.5; float turn = 4.0 * length(at); at = 0.5 + mat2(cos(turn), sin(turn), -sin(turn), cos(turn)) * at;';
const anywhere = (fields) =>
  defineFilter({ name: 'anywhere', inputs: { image: { reach: Infinity } }, ...fields })();

/** Turns by 45° and shrinks, and says which part of its input each part of its output needs. */
const turn = defineFilter({
  name: 'turn',
  build: (_, [image]) =>
    draw({
      name: 'turn',
      inputs: { image: { image, reach: ([x, y, w, h]) => [x + y - 0.5, y - x - w + 0.5, w + h, w + h] } },
      alpha: 'premultiplied',
      glsl: 'return image(vec2(uv.x + uv.y - 0.5, uv.y - uv.x + 0.5));',
    }),
});

const overOwnMirror = defineFilter({
  name: 'overOwnMirror',
  build: (_, [image]) =>
    draw({
      name: 'overOwnMirror',
      inputs: { image, mirrored: { image, flip: true } },
      glsl: 'return mix(image.rgb, mirrored.rgb, 0.3);',
    }),
});

const tilted = defineFilter({
  name: 'tilted',
  build: (_, [image]) =>
    draw({
      name: 'tilted',
      inputs: { image },
      alpha: 'premultiplied',
      geometry: {
        glsl: 'uv = vec2(gl_VertexID & 1, gl_VertexID >> 1); return vec4(uv + 0.25 * uv.yx - 0.125, 0.0, 1.0);',
        primitive: 'triangles',
        vertices: 3,
      },
      glsl: 'return image;',
    }),
});

describe('past the texture limit a capture equals the untiled one', () => {
  test.for([
    ['a mean', () => [filters.averageLuminanceThreshold()]],
    ['a histogram', () => [filters.median(), filters.histogramEqualization({ downsamplingFactor: 3 })]],
    [
      'one statistic after another',
      () => [filters.histogramEqualization(), sharpen({ sharpness: 1 }), filters.luminosity()],
    ],
    ['a blur wider than a texture', () => [gaussianBlur({ blurRadiusInPixels: 150 })]],
    ['a square wider than a texture', () => [filters.rgbErosion({ radius: 140 })]],
    ['a turn', () => [turn(), filters.rgbDilation()]],
    [
      'a read from anywhere',
      () => [anywhere({ alpha: 'premultiplied', glsl: `${swirled} return image(at);` })],
    ],
    [
      'reads from anywhere that keep alpha',
      () => [
        filters.sepia(),
        anywhere({
          inputs: { image: { reach: Infinity, sampling: { filter: 'nearest' } } },
          glsl: 'return image(vec2(1.0 - uv.x, uv.y)).rgb - image(1.0 - uv).rgb / 4.0;',
        }),
      ],
    ],
    ['two reads far apart', () => [overOwnMirror()]],
  ])('through %s', async ([, filtersOf]) => {
    for (const image of [PHOTO, VEILED]) {
      expect(
        maxDifference(...(await bothWays(image, (source) => stored(chain(source, ...filtersOf()))))),
      ).toBeLessThanOrEqual(1);
    }
  });

  test('through a vertex stage', async () => {
    const inside = await bothWays(PHOTO, async (source) =>
      slice(await stored(source.pipe(tilted())), [40, 40, 250, 190]),
    );
    expect(maxDifference(...inside)).toBeLessThanOrEqual(1);
  });

  test.for([
    { rotation: 20 },
    { rotation: 5, scaleFilter: 'bicubic', blendMode: 'difference', cornerRadius: 40 },
    { matrix: [1.5, 0.3, 0, 0, -0.3, 1.5, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1], scaleFilter: 'linear' },
  ])('through a scene with a layer of %j', async (settings) => {
    const [whole, tiled] = await bothWays(PHOTO, (source) => {
      const scene = new Scene({ context: source.context, width: 601, height: 433 });
      scene.add(source, { flipX: true });
      scene.add(source, settings);
      return stored(scene);
    });
    // A triangle's edge may claim a pixel in one viewport and not in another.
    expect(shareOff(tiled, whole)).toBeLessThan(1e-4);
  });

  test('in a region, at another size and as a file', async () => {
    const [whole, tiled] = await bothWays(PHOTO, async (source) => {
      const last = chain(source, filters.histogramEqualization(), turn());
      const file = sharp(await (await captureBlob(last)).arrayBuffer())
        .ensureAlpha()
        .raw();
      const { data, info } = await file.toBuffer({ resolveWithObject: true });
      return [
        { ...info, data },
        await capture(last, { region: [250, 3, 300, 40] }),
        await capture(last, { size: [90, 70] }),
      ];
    });
    tiled.forEach((image, index) => expect(maxDifference(image, whole[index])).toBeLessThanOrEqual(1));
  });

  test('case 15: a blurred photo keeps its size and its four corner markers', async () => {
    const [width, height] = [4000, 5196];
    const markers = [
      [255, 0, 0],
      [0, 255, 0],
      [0, 0, 255],
      [255, 255, 0],
    ];
    const repeated = sharp(PHOTO.data, { raw: { ...PHOTO, channels: 4 } }).extend({
      right: width - PHOTO.width,
      bottom: height - PHOTO.height,
      extendWith: 'repeat',
    });
    const corners = markers.map((color, at) => ({
      input: Buffer.from(flat(20, 20, color).data),
      raw: { width: 20, height: 20, channels: 4 },
      gravity: ['northwest', 'northeast', 'southwest', 'southeast'][at],
    }));
    const image = { width, height, data: await repeated.composite(corners).raw().toBuffer() };
    const blurred = (source) => capture(source.pipe(gaussianBlur({ blurRadiusInPixels: 4 })));
    const [whole, tiled] = await bothWays(image, blurred, 2048);
    expect(tiled).toMatchObject({ width, height });
    markers.forEach((color, at) =>
      expect(pixelAt(tiled, (at % 2) * width, (at >> 1) * height)).toEqual([...color, 255]),
    );
    expect(maxDifference(tiled, whole)).toBeLessThanOrEqual(1);
  });
});

test('past the texture limit, measure gives the same numbers', async () => {
  const [whole, tiled] = await bothWays(VEILED, (source) =>
    Promise.all(
      [histogram(), averageColor(), filters.nobleCornerDetection({ blurRadiusInPixels: 1 })].map((filter) =>
        measure(source.pipe(filter)),
      ),
    ),
  );
  expect(whole[2].length).toBeGreaterThan(0);
  expect(tiled).toEqual(whole);
});

test('a statistic is worked out once, not for each tile', async () => {
  const { context, picture } = await setUp({ maxTextureSize: LIMIT });
  const source = await picture(PHOTO);
  const uploadsOf = async (node) => (await growth(context, () => capture(node))).uploads;
  expect(await uploadsOf(source.pipe(filters.averageLuminanceThreshold()))).toBeLessThan(
    3 * (await uploadsOf(source.pipe(identity()))),
  );
});

test('an image that is read anywhere and needs too many textures is refused, and nothing leaks', async () => {
  const { context, picture } = await setUp({ maxTextureSize: LIMIT });
  const source = await picture(flat(1100, 800, [1, 2, 3]));
  const last = source.pipe(averageColor()).pipe(normalBlend());
  source.pipe(anywhere({ glsl: 'return image(uv.yx).rgb;' })).pipe(last);
  await expectError(() => capture(last), 'TOO_LARGE', /anywhere reads more of a 1100×800 image/);
  context.trim();
  expect(context.stats.references).toBe(0);
});
