// Checks of text that run alike in Node and in the browser. Glyphs are squares of a known size, from a font made here.
import { capture, Captions, Scene, TextSource } from 'framepipe';
import { bulgeDistortion, colorInvert, gaussianBlur, opacity } from 'framepipe/filters';
import { expect, test } from 'vitest';
import { colorFont } from './color-font.js';
import { maxDifference } from './compare.js';
import { expectError, growth, recorder } from './graph.js';
import { flat, pixelAt } from './images.js';

const [RED, GREEN, BLUE, CLEAR] = [
  [255, 0, 0, 255],
  [0, 255, 0, 255],
  [0, 0, 255, 255],
  [0, 0, 0, 0],
];

/** Each character is a square of its own colour, from 0.1 to 0.9 em across and 0.8 em high. */
const fontsOf = (colors) =>
  Object.entries(colors).map(([character, color], index) => ({
    family: `Squares ${index}`,
    source: colorFont(character, color),
  }));

/** The first letter of the colour in the middle of each 20-pixel cell. */
function cellsOf(image) {
  const names = new Map([RED, GREEN, BLUE, CLEAR].map((color, index) => [color.join(), 'rgb.'[index]]));
  const range = (length) => Array.from({ length: Math.floor(length / 20) }, (_, index) => 20 * index + 10);
  return range(image.height).map((y) =>
    range(image.width)
      .map((x) => names.get(pixelAt(image, x, y).join()) ?? '?')
      .join(''),
  );
}

/** The share of the drawn pixels that are only partly covered. */
function softness({ data }) {
  const alphas = data.filter((alpha, index) => index % 4 === 3 && alpha);
  return alphas.filter((alpha) => alpha < 255).length / alphas.length;
}

export function checkText(setUp) {
  const cells = async (colors, options) => {
    const { context } = await setUp();
    return cellsOf(
      await capture(
        new TextSource({ context, fonts: fontsOf(colors), fontSize: 20, lineHeight: 1, ...options }),
      ),
    );
  };

  test('it stays sharp behind a filter, a crop and a scene, and follows their changes', async () => {
    const { context, feed } = await setUp();
    const textOf = () =>
      new TextSource({ context, fonts: fontsOf({ a: RED }), text: 'aa', fontSize: 20, lineHeight: 1 });
    const sceneOf = (side, node, options) => {
      const scene = new Scene({ context, width: 2 * side, height: side });
      return { scene, layer: scene.add(node, options) };
    };
    const fourfold = (node) => sceneOf(80, node, { width: 160, height: 80 }).scene;
    // Each is built on the text, and on the same text once it has been enlarged.
    const both = (build) => [build(textOf(), 1), build(fourfold(textOf()), 4)];
    const expectAlike = async (small, large, name) => {
      const shown = await capture(fourfold(small));
      expect(maxDifference(shown, await capture(large)), name).toBeLessThanOrEqual(2);
    };
    const faded = both((text) => text.pipe(colorInvert()).pipe(opacity({ opacity: 0.8 })));
    await expectAlike(...faded, 'filters');
    for (const filter of faded) filter.set({ opacity: 0.4 });
    await expectAlike(...faded, 'a new value');
    const scenes = both((text, scale) => sceneOf(20 * scale, text, { x: 3 * scale }));
    await expectAlike(scenes[0].scene, scenes[1].scene, 'a scene');
    scenes.forEach(({ layer }, index) => layer.set({ x: index ? -20 : -5 }));
    await expectAlike(scenes[0].scene, scenes[1].scene, 'a new place');
    const crops = both(
      (text, scale) =>
        sceneOf(80, text, { crop: [0, 0, 20 * scale, 10 * scale], width: 80, height: 40 }).scene,
    );
    expect(maxDifference(await capture(crops[0]), await capture(crops[1])), 'a crop').toBeLessThanOrEqual(2);

    const enlarged = async (node) => softness(await capture(node, { size: [160, 80] }));
    expect(await enlarged(textOf().pipe(bulgeDistortion()))).toBeLessThan(0.15);
    expect(await enlarged(textOf().pipe(gaussianBlur({ blurRadiusInPixels: 1 })))).toBeGreaterThan(0.3);
    const moving = sceneOf(20, feed(flat(40, 20, CLEAR))).scene;
    moving.add(textOf());
    expect(await enlarged(moving)).toBeLessThan(0.1);
  });

  test('a capture waits for a font file, and an emoji keeps its colour', async () => {
    expect(await cells({ '🎉': BLUE }, { text: '🎉🎉' })).toEqual(['bb']);
  });

  test('Chinese wraps between characters, but never before a full stop or after an opening bracket', async () => {
    const colors = { 字: RED, '。': GREEN, '「': BLUE };
    expect(await cells(colors, { text: '字字字字', width: 60 })).toEqual(['rrr', 'r..']);
    expect(await cells(colors, { text: '字字字。字「字', width: 60 })).toEqual(['rr.', 'rgr', 'br.']);
  });

  test('words wrap whole, unless they are longer than a line', async () => {
    const colors = { a: RED, '-': GREEN };
    expect(await cells(colors, { text: 'a-aa\r\naaaa', width: 60, textAlign: 'right' })).toEqual([
      '.rg',
      '.rr',
      'rrr',
      '..r',
    ]);
    expect(await cells(colors, { text: 'aa aa', maxWidth: 70 })).toEqual(['rr', 'rr']);
    expect(
      await cells(colors, { text: 'a', width: 60, height: 60, textAlign: 'center', verticalAlign: 'middle' }),
    ).toEqual(['...', '.r.', '...']);
  });

  test('right-to-left text starts at the right, and its punctuation ends it at the left', async () => {
    const colors = { א: RED, ב: GREEN, '!': BLUE };
    expect(await cells(colors, { text: 'אב!', width: 80 })).toEqual(['.bgr']);
    expect(await cells(colors, { text: 'אב!', width: 80, direction: 'ltr' })).toEqual(['grb.']);
  });

  test('two sources may give one name to different fonts', async () => {
    const pair = [RED, GREEN].map((color) => cells({ a: color }, { text: 'a' }));
    expect(await Promise.all(pair)).toEqual([['r'], ['g']]);
  });

  test('a stroke lies outside the letters, a shadow under both, and a background under all', async () => {
    const { context } = await setUp();
    const style = {
      color: 'red',
      strokeWidth: 4,
      strokeColor: [0, 1, 0],
      shadowColor: '#00f',
      shadowOffset: [8, 0],
    };
    const text = new TextSource({
      context,
      text: '█',
      ...style,
      background: [1, 1, 1, 0.4],
      padding: 16,
      cornerRadius: 9,
    });
    const image = await capture(text);
    const row = Array.from({ length: image.width }, (_, x) => pixelAt(image, x, image.height >> 1).join());
    const runs = [...new Set(row)].filter((color) => row.filter((each) => each === color).length >= 6);
    expect(runs).toEqual([[255, 255, 255, 102], GREEN, RED, BLUE].map(String));
    expect(pixelAt(image, 0, 0)).toEqual(CLEAR);
    expect([image.width, image.height]).toEqual([text.width, text.height]);
  });

  test('text is as sharp in a large layer or capture as text of that size', async () => {
    const { context } = await setUp();
    const small = new TextSource({ context, text: 'Sharp', fontSize: 16 });
    const large = softness(await capture(new TextSource({ context, text: 'Sharp', fontSize: 96 })));
    const [width, height] = [6 * small.width, 6 * small.height];
    const scene = new Scene({ context, width, height });
    scene.add(small, { width });
    expect(softness(await capture(scene))).toBeLessThan(1.6 * large);
    expect(softness(await capture(small, { size: [width, height] }))).toBeLessThan(1.6 * large);
    expect(softness(await capture(small))).toBeGreaterThan(3 * large);
  });

  test('new text in a box costs one upload and no plan', async () => {
    const { context } = await setUp();
    const text = new TextSource({ context, text: '1', width: 40, height: 60 });
    const target = text.pipe(recorder({ pixels: true }));
    context.render();
    expect(await growth(context, () => (text.set({ text: '2' }), context.render()))).toMatchObject({
      uploads: 1,
    });
    const [first, second] = await Promise.all(target.frames);
    expect(second.data).not.toEqual(first.data);
    text.removeTarget(target).addTarget(recorder());
    context.render();
    expect(await growth(context, () => (text.set({ text: '3' }), context.render()))).toMatchObject({
      plans: 0,
    });
  });

  test('bad settings and missing fonts are named, and change nothing', async () => {
    const { context, errors } = await setUp();
    const text = new TextSource({ context, text: '<b>&amp;</b>' });
    const before = await capture(text);
    expect(text.width).toBeGreaterThan(6 * 48);
    await expectError(
      () => text.set({ fontFamily: 'No Such Font 3' }),
      'INVALID_ARGUMENT',
      /fontFamily is 'No Such Font 3'/,
    );
    await expectError(() => text.set({ strokeColor: 'redd' }), 'INVALID_ARGUMENT', /strokeColor is 'redd'/);
    await expectError(() => text.set({ size: 3 }), 'INVALID_ARGUMENT', /no 'size'/);
    await expectError(() => text.set({ text: 'x'.repeat(10_000) }), 'TOO_LARGE', /maxWidth/);
    await expectError(() => text.set({ text: 'x'.repeat(1e6) }), 'TOO_LARGE', /1000000 characters/);
    const fonts = [...fontsOf({ a: RED }), { family: 'Bad', source: new Uint8Array(99) }];
    await expectError(() => text.set({ fonts }).ready, 'DECODE_FAILED', /fonts\[1\]\.source did not load/);
    expect(await capture(text)).toEqual(before);
    expect(await capture(text.set({ fontFamily: 'No Such Font 3, sans-serif' }))).toEqual(before);

    const broken = new TextSource({ context, text: 'a', fonts });
    for (let time = 0; time < 2; time++)
      await expectError(() => capture(broken), 'DECODE_FAILED', /fonts\[1\]/);
    expect(
      cellsOf(await capture(broken.set({ fonts: fonts.slice(0, 1), fontSize: 20, lineHeight: 1 }))),
    ).toEqual(['r']);
    expect(errors.splice(0)).toHaveLength(2);
  });

  test("captions show on the very frames of their cues, by their scene's time", async () => {
    const { context, feed } = await setUp();
    const movie = feed();
    const scene = new Scene({ context, width: 20, height: 40 });
    const file = '1\n00:00:01,000 --> 00:00:03,000\n<i>a</i>\n\n2\n00:00:02,000 --> 00:00:02,500\nb\n';
    const style = { fonts: fontsOf({ a: RED, b: GREEN }), fontSize: 20, lineHeight: 1, strokeWidth: 0 };
    scene.add(movie);
    scene.add(await Captions.load(new Blob([file]), { context, ...style }));
    const push = (time) => movie.push(flat(2, 2, BLUE), { timestamp: time * 1e6 });
    push(0.96);
    const target = scene.pipe(recorder({ pixels: true }));
    [1, 2, 2.5, 3, 1.5].forEach(push);
    context.render();
    const shown = (await Promise.all(target.frames)).map((frame) => cellsOf(frame).join(''));
    expect(shown).toEqual(['..', 'r.', 'rg', 'r.', '..', 'r.']);
  });
}
