// Where WebGL2 answers a mistake with a wrong picture, and no exception.
import { capture, defineFilter, Display, draw, measure, Scene, table, TextureSource } from 'framepipe';
import { averageColor, colorMatrix, gaussianBlur } from 'framepipe/filters';
import { describe, expect, onTestFinished, test } from 'vitest';
import { maxDifference } from '../support/compare.js';
import { flat, noise, paint, pixelAt } from '../support/images.js';
import { createCanvas, pixelsOf, setUp, toImageData } from '../support/page.js';
import { spyOn } from '../support/stubs.js';

function lacking(...extensions) {
  const { getExtension } = WebGL2RenderingContext.prototype;
  spyOn(WebGL2RenderingContext.prototype, 'getExtension').mockImplementation(function (name) {
    return extensions.includes(name) ? null : getExtension.call(this, name);
  });
}

test('a table of floats that is sampled freely is not read as black', async () => {
  const numbers = Float32Array.of(0.2, 0.4, 0.6, 1);
  const fromTable = defineFilter({
    name: 'fromTable',
    build: (_, [image]) =>
      draw({
        name: 'fromTable',
        inputs: { image, numbers: { image: table(numbers, [1, 1]), reach: Infinity } },
        glsl: 'return numbers(uv).rgb;',
      }),
  });
  const picture = await setUp().picture(toImageData(flat(3, 3, [255, 255, 255])));
  expect(maxDifference(await capture(picture.pipe(fromTable())), [51, 102, 153])).toBe(0);
});

test('a GPU that draws only half floats refuses to measure, rather than give zeros', async () => {
  lacking('EXT_color_buffer_float');
  const picture = await setUp().picture(toImageData(noise(8, 8)));
  await expect(measure(picture.pipe(averageColor()))).rejects.toMatchObject({ code: 'UNSUPPORTED' });
});

test('a GPU that draws no floats still blurs widely, and names what it refuses', async () => {
  lacking('EXT_color_buffer_float', 'EXT_color_buffer_half_float');
  const image = flat(64, 64, [10, 100, 200]);
  const blurredIn = async (options) =>
    capture(
      (await setUp(options).picture(toImageData(image))).pipe(gaussianBlur({ blurRadiusInPixels: 40 })),
    );
  expect(maxDifference(await blurredIn({}), image)).toBe(0);
  await expect(blurredIn({ precision: 'float16' })).rejects.toMatchObject({
    code: 'UNSUPPORTED',
    message: expect.stringContaining('gaussianBlur'),
  });
});

test("other code's row alignment does not spoil a capture of odd width", async () => {
  const { context, picture } = setUp();
  const image = noise(5, 4);
  const source = await picture(toImageData(image));
  context.gl.pixelStorei(context.gl.PACK_ALIGNMENT, 8);
  expect(maxDifference(await capture(source), image)).toBe(0);
});

const RED = [255, 0, 0, 255];
const GREEN = [0, 255, 0, 255];

describe("on a caller's context", () => {
  function setUpWith(attributes) {
    const canvas = createCanvas(8, 8);
    const gl = canvas.getContext('webgl2', attributes);
    onTestFinished(() => gl.getExtension('WEBGL_lose_context').loseContext());
    return { ...setUp({ gl }), canvas, gl };
  }

  test('sample coverage does not thin a display', () => {
    const { context, feed, canvas, gl } = setUpWith({ antialias: true });
    feed(flat(8, 8, [255, 0, 0, 102])).pipe(new Display(canvas));
    gl.enable(gl.SAMPLE_ALPHA_TO_COVERAGE);
    gl.enable(gl.SAMPLE_COVERAGE);
    gl.sampleCoverage(0.5, false);
    context.render();
    expect(pixelAt(pixelsOf(canvas), 4, 4)).toEqual([255, 0, 0, 102]);
  });

  test('colour space settings do not change an upload', async () => {
    const { feed, gl } = setUpWith();
    const wide = createCanvas(2, 2).getContext('2d', { colorSpace: 'display-p3' });
    wide.fillStyle = 'rgb(200 60 40)';
    wide.fillRect(0, 0, 2, 2);
    const before = await capture(feed(wide.canvas));
    gl.pixelStorei(gl.UNPACK_COLORSPACE_CONVERSION_WEBGL, gl.NONE);
    expect(maxDifference(await capture(feed(wide.canvas)), before)).toBe(0);
    gl.unpackColorSpace = 'display-p3';
    expect(maxDifference(await capture(feed(wide.canvas)), before)).toBe(0);
  });

  test.for([
    ['the depth range', (gl) => gl.depthRange(1, 1)],
    ['a polygon offset', (gl) => (gl.enable(gl.POLYGON_OFFSET_FILL), gl.polygonOffset(0, -1e9))],
    ['the winding', (gl) => gl.frontFace(gl.CW)],
  ])('%s does not reorder a scene in depth', async ([, spoil]) => {
    const { context, feed, gl } = setUpWith();
    const halves = (alpha) => feed(paint(2, 1, (x) => (x ? GREEN : RED).with(3, alpha)));
    // A red triangle that faces the camera, before a green one that faces away.
    const mesh = (y) => ({
      positions: [-1, 0, 0.1, 1, 0, 0.1, 0, y, 0.1, 1, 0, 0, -1, 0, 0, 0, y, 0],
      uvs: [0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 1, 0],
    });
    const scene = new Scene({ width: 16, height: 16, context });
    scene.add(halves(128), { mesh: mesh(1), scaleFilter: 'nearest' });
    scene.add(halves(255), { mesh: mesh(-1), alphaCutoff: 0.5, scaleFilter: 'nearest' });
    spoil(gl);
    const result = await capture(scene);
    expect(maxDifference(flat(1, 1, pixelAt(result, 8, 6)), [170, 85, 0, 192])).toBeLessThanOrEqual(1);
    expect(pixelAt(result, 8, 9)).toEqual(RED);
  });

  test('a display is refused if the page would multiply by alpha a second time', () => {
    const { feed, canvas } = setUpWith({ premultipliedAlpha: false });
    expect(() => feed(noise(8, 8)).pipe(new Display(canvas))).toThrow(/premultipliedAlpha/);
  });

  test('a texture that is deleted, or not 2D, is refused, and no other is shown for it', async () => {
    const { context, feed, gl } = setUpWith();
    const source = new TextureSource({ context });
    const [texture, cube] = [gl.createTexture(), gl.createTexture()];
    gl.bindTexture(gl.TEXTURE_CUBE_MAP, cube);
    expect(() => source.push(cube, { width: 1, height: 1 })).toThrow(/not a 2D texture/);
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 1, 1, 0, gl.RGBA, gl.UNSIGNED_BYTE, Uint8Array.from(RED));
    source.push(texture, { width: 1, height: 1 });
    expect(maxDifference(await capture(source), RED)).toBe(0);
    gl.deleteTexture(texture);
    feed(flat(1, 1, GREEN));
    await expect(capture(source)).rejects.toMatchObject({ code: 'INVALID_FRAME' });
  });
});

describe('a canvas that is larger than its drawing buffer', () => {
  /** The colours in the middle of each quarter of its width. */
  function quartersOf(canvas) {
    const copy = createCanvas(4, 1).getContext('2d');
    copy.imageSmoothingEnabled = false;
    copy.drawImage(canvas, 0, 0, 4, 1);
    return [0, 1, 2, 3].map((x) => pixelAt(pixelsOf(copy.canvas), x, 0));
  }
  const stripes = paint(32, 1, (x) => (x & 16 ? GREEN : RED));

  test.for(['its own', 'a private', "another canvas's"])(
    'shows the whole picture from %s context',
    (whose) => {
      const [canvas, small] = [createCanvas(20_000, 8), createCanvas(64, 8)];
      const own = { 'its own': canvas, "another canvas's": createCanvas(1, 1) }[whose];
      const { context, feed } = setUp({ canvas: own });
      const source = feed(stripes);
      for (const each of [canvas, small])
        for (const left of [0, 0.5])
          source.pipe(new Display(each, { fit: 'fill', viewport: [left, 0, 0.5, 1] }));
      context.render();
      for (const each of [canvas, small]) expect(quartersOf(each)).toEqual([RED, GREEN, RED, GREEN]);
    },
  );
});

describe('when memory runs out', () => {
  /** Makes the next calls of an allocation fail as GL's do. */
  function failing(gl, allocation, times) {
    const [allocate, getError] = [gl[allocation].bind(gl), gl.getError.bind(gl)];
    let error = 0;
    gl[allocation] = (...given) => (times-- > 0 ? (error = gl.OUT_OF_MEMORY) : allocate(...given));
    gl.getError = () => {
      const flagged = error;
      error = 0;
      return flagged || getError();
    };
  }

  test('a loss that the browser has yet to announce is not blamed on a shader', async () => {
    const { context, feed } = setUp();
    const source = feed(noise(2, 2));
    for (const query of ['getProgramParameter', 'getShaderParameter']) context.gl[query] = () => false;
    await expect(capture(source)).rejects.toMatchObject({ code: 'CONTEXT_LOST' });
  });

  test('idle textures make way', async () => {
    const { context, feed } = setUp();
    await capture(feed(noise(9, 9)));
    const source = feed(flat(4, 4, RED));
    const { textures } = context.stats;
    failing(context.gl, 'texStorage2D', 1);
    expect(maxDifference(await capture(source), RED)).toBe(0);
    expect(context.stats.textures).toBe(textures);
  });

  test.for([
    ['texStorage2D', 2, 4],
    ['renderbufferStorage', 1, 4],
    ['bufferData', 1, 3000],
  ])('in %s, a capture fails and the next one works', async ([allocation, times, side]) => {
    const { context, feed } = setUp();
    const scene = new Scene({ width: 4, height: 4, context });
    scene.add(feed(flat(1, 1, RED)), {
      required: true,
      matrix: [9, 0, 0, 0, 0, 9, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1],
    });
    failing(context.gl, allocation, times);
    await expect(capture(scene, { size: [side, side] })).rejects.toMatchObject({ code: 'TOO_LARGE' });
    expect(maxDifference(await capture(scene), RED)).toBe(0);
  });
});

test.for(['MAX_RENDERBUFFER_SIZE', 'MAX_VIEWPORT_DIMS'])('no pass is larger than %s', async (limit) => {
  const { getParameter } = WebGL2RenderingContext.prototype;
  spyOn(WebGL2RenderingContext.prototype, 'getParameter').mockImplementation(function (name) {
    if (name !== this[limit]) return getParameter.call(this, name);
    return limit === 'MAX_VIEWPORT_DIMS' ? Int32Array.of(512, 256) : 256;
  });
  const viewport = spyOn(WebGL2RenderingContext.prototype, 'viewport');
  const image = noise(8, 600);
  expect(maxDifference(await capture(await setUp().picture(toImageData(image))), image)).toBe(0);
  expect(Math.max(...viewport.mock.calls.flat())).toBeLessThanOrEqual(256);
});

test('a GPU that cannot blend full floats says so, rather than draw nothing', async () => {
  lacking('EXT_float_blend');
  const summed = defineFilter({
    name: 'summed',
    build: (_, [image]) => draw({ name: 'summed', inputs: { image }, format: 'rgba32f', blend: 'add' }),
  });
  await expect(capture(setUp().feed(noise(2, 2)).pipe(summed()))).rejects.toMatchObject({
    code: 'UNSUPPORTED',
  });
});

test('a table that GL would not upload is refused', () => {
  for (const data of [new Uint8Array(15), new Float64Array(16), Array(16).fill(0)])
    expect(() => table(data, [2, 2])).toThrow(/four numbers for each texel/);
});

test("a long fused layer fits the 15 varyings that WebGL2 promises, in which GL's own count too", async () => {
  const shaderSource = spyOn(WebGL2RenderingContext.prototype, 'shaderSource');
  const { context, feed } = setUp();
  const graded = [0, 1, 2, 3, 4].reduce((node) => node.pipe(colorMatrix()), feed(noise(8, 8)));
  const scene = new Scene({ width: 8, height: 8, context });
  scene.add(graded, { blendMode: 'overlay' });
  await capture(scene);
  const shader = shaderSource.mock.calls
    .map(([, text]) => text)
    .find((text) => text.includes('gl_FragCoord'));
  expect(shader.match(/\bin vec[24] fp_|gl_FragCoord/g)).toHaveLength(15);
});
