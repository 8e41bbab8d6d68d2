import {
  capture,
  defineFilter,
  frameLength,
  inspectFramebuffers,
  inspectNode,
  pixelFormats,
  Scene,
  timeFrame,
} from 'framepipe';
import { colorInvert, contrast, crop, gaussianBlur, normalBlend, sepia } from 'framepipe/filters';
import { expect, test } from 'vitest';
import { maxDifference } from '../support/compare.js';
import { setUp } from '../support/headless.js';
import { flat, photo } from '../support/images.js';

async function chain() {
  const { context, feed } = await setUp();
  const source = feed(photo(40, 30));
  const first = source.pipe(sepia());
  const last = first.pipe(contrast());
  const held = [];
  last.pipe({ receive: ({ framebuffer }) => held.push(framebuffer.retain()) });
  return { context, source, first, last, held };
}

test("inspectNode gives a filter's wiring, and its size once it has one", async () => {
  const { source } = await chain();
  const half = source.pipe(crop({ cropRegion: [0, 0, 0.5, 1] }));
  const blend = half.pipe(normalBlend(), 0);
  expect(inspectNode(blend).inputs.map(({ name, node }) => [name, node?.name])).toEqual([
    ['base', 'crop'],
    ['top', undefined],
  ]);
  expect(inspectNode(blend).size).toBeUndefined();
  source.pipe(blend, 1);
  expect(inspectNode(blend).size).toEqual([20, 30]);
  expect(inspectNode(source)).toEqual({ inputs: [], size: [40, 30] });
});

test('inspectNode leads through the inner nodes of a scene to what it shows', async () => {
  const { context, last } = await chain();
  const scene = new Scene({ context, width: 8, height: 8 });
  const layer = scene.add(last);
  expect(inspectNode(scene).inner[0]).toBe(layer);
  expect(inspectNode(layer).inner.map(({ name }) => name)).toEqual([last.name]);
});

test('inspectFramebuffers counts the references that a target keeps', async () => {
  const { context, held } = await chain();
  context.render();
  const drawn = () => inspectFramebuffers(context).filter(({ drawnInto }) => drawnInto);
  const [{ references }] = drawn();
  expect(drawn()).toEqual([{ size: [40, 30], format: 'rgba8', bytes: 4800, references, drawnInto: true }]);
  held[0].retain();
  expect(drawn()[0].references).toBe(references + 1);
  held[0].release();
  held[0].release();
  context.trim();
  expect(drawn()).toEqual([]);
});

test('fusion can be switched while a graph runs, for targets and for captures', async () => {
  const { context, last } = await chain();
  const captureDraws = async () => {
    const other = (captureDraws.node ??= last.pipe(sepia()).pipe(contrast()));
    await capture(other);
    context.trim();
    const before = context.stats.draws;
    await capture(other);
    return context.stats.draws - before;
  };
  expect([context.fuse, timeFrame(context).draws, await captureDraws()]).toEqual([true, 1, 1]);
  context.fuse = false;
  expect([timeFrame(context).draws, await captureDraws()]).toEqual([2, 5]);
  context.fuse = true;
  expect([timeFrame(context).draws, await captureDraws()]).toEqual([1, 1]);
  expect(() => (context.fuse = 'no')).toThrow(/fuse is 'no'/);
});

test('explain names the nodes of each pass, though two have one name', async () => {
  const { context, feed } = await setUp();
  const first = feed(photo(40, 30)).pipe(sepia());
  const blur = first.pipe(gaussianBlur());
  const second = blur.pipe(sepia());
  const labels = new Map([first, blur, second].map((node, index) => [node, 'abc'[index]]));
  const nodes = context.explain(second).passes.map(({ nodes }) => nodes.map((node) => labels.get(node)));
  expect(nodes.map((each) => each.join('')).join(' ')).toMatch(/^a( b)+ bc$/);
});

test("a shader's error gives the author's line as data", async () => {
  const { source } = await chain();
  const broken = defineFilter({ name: 'broken', glsl: 'float a = 1.0;\nreturn nothing;' });
  const { fault } = await capture(source.pipe(broken())).catch((error) => error);
  expect(fault).toEqual({
    filter: 'broken',
    part: 'GLSL',
    line: 2,
    complaint: expect.stringMatching(/nothing/),
  });
});

test('a preview capture reads the reduced copy', async () => {
  const { picture } = await setUp();
  const node = (await picture(flat(400, 200, [10, 100, 250]), { previewSize: 100 })).pipe(colorInvert());
  expect(maxDifference(await capture(node, { preview: true }), flat(100, 50, [245, 155, 5]))).toBe(0);
  expect(await capture(node)).toMatchObject({ width: 400 });
  await expect(capture(node, { preview: true, region: [0, 0, 9, 9] })).rejects.toThrow(/takes none/);
});

test('frameLength is the fewest bytes that push accepts, in every format', async () => {
  const { feed } = await setUp();
  expect(frameLength({ format: 'I420', codedWidth: 352, codedHeight: 288 })).toBe(152_064);
  expect(pixelFormats()).toContain('NV12');
  for (const format of pixelFormats()) {
    const init = { format, codedWidth: 7, codedHeight: 5 };
    expect(feed(new Uint8Array(frameLength(init)), init).width).toBe(7);
    expect(() => feed(new Uint8Array(frameLength(init) - 1), init)).toThrow(/ends at byte/);
  }
});
