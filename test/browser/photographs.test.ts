import { capture, defineFilter, Display, Movie, MovieWriter } from 'framepipe';
import { expect, test } from 'vitest';
import { commands, server } from 'vitest/browser';
import { canShowP3 } from '../../src/base/canvas.js';
import { expectError } from '../support/graph.js';
import { flat, slice, statisticsOf } from '../support/images.js';
import { createCanvas, pixelsOf, setUp } from '../support/page.js';
import { mapColors, p3ToSrgb } from '../support/photo-reference.js';
import { expectNear, P3, testPhotographs } from '../support/photograph-suite.js';
import { BLOCKS } from '../support/photographs.js';

const fileOf = async (...wanted) => Uint8Array.fromBase64(await commands.pictureFile(...wanted));

testPhotographs({
  setUp,
  fileOf,
  inspect: async (blob) => commands.inspectPicture(new Uint8Array(await blob.arrayBuffer()).toBase64()),
  heic: { libheif: () => import('libheif-js/wasm-bundle.js') },
  // WebKit writes no WebP.
  types: ['image/png', 'image/jpeg', ...(server.browser === 'webkit' ? [] : ['image/webp'])],
});

function wideCanvas() {
  const canvas = createCanvas(BLOCKS.width, BLOCKS.height);
  canvas.getContext('2d', P3).putImageData(new ImageData(BLOCKS.data, BLOCKS.width, BLOCKS.height, P3), 0, 0);
  return canvas;
}

test.for(['its own', 'a bitmap', 'a 2D'])(
  'a display on %s canvas shows Display P3, or else converts',
  async (kind) => {
    const canvas = createCanvas(BLOCKS.width, BLOCKS.height);
    const { picture } = setUp({ ...P3, canvas: { 'its own': canvas, 'a 2D': createCanvas(1, 1) }[kind] });
    const display = (await picture({ ...BLOCKS, ...P3 })).pipe(new Display(canvas));
    const shown = await new Promise((resolve) =>
      display.on('frame', () => {
        const copy = createCanvas(canvas.width, canvas.height).getContext('2d', canShowP3() ? P3 : {});
        copy.drawImage(canvas, 0, 0);
        resolve(copy.getImageData(0, 0, canvas.width, canvas.height));
      }),
    );
    expectNear(shown, canShowP3() ? BLOCKS : mapColors(BLOCKS, p3ToSrgb));
  },
);

test.runIf(canShowP3())('a Display P3 canvas or bitmap keeps its colours, loaded or pushed', async () => {
  const { picture, feed } = setUp(P3);
  for (const drawable of [wideCanvas(), await createImageBitmap(wideCanvas())])
    for (const source of [await picture(drawable), feed(drawable)]) expectNear(await capture(source), BLOCKS);
});

test('a movie is written as sRGB, beside a display that is not', async () => {
  const { context, picture } = setUp(P3);
  const color = flat(64, 64, [187, 106, 63]);
  const photo = await picture({ ...color, ...P3 });
  photo.pipe(new Display(createCanvas(64, 64)));
  context.render();
  const writer = photo.pipe(new MovieWriter({ frameRate: 10 }));
  await writer.addFrame();
  const movie = await Movie.open(await writer.finish(), { context: setUp().context });
  await movie.seek(0);
  expectNear(await capture(movie), mapColors(color, p3ToSrgb), 4);
});

test('a display of floats does not band', async () => {
  const canvas = createCanvas(64, 64);
  const { context, picture } = setUp({ canvas, precision: 'float16' });
  const between = defineFilter({ name: 'between', glsl: 'return vec3(100.3 / 255.0);' });
  (await picture(flat(16, 16, [0, 0, 0]))).pipe(between()).pipe(new Display(canvas));
  context.render();
  expect(statisticsOf(slice(pixelsOf(canvas), [20, 20, 16, 16])).mean).toBeCloseTo(100.3, 0.8);
});

test('a CMYK JPEG with a profile is refused, unless that is to be ignored', async () => {
  const { picture } = setUp();
  const file = await fileOf('cmyk');
  await expectError(() => picture(file), 'UNSUPPORTED', /CMYK.*ignoreProfile/);
  expect((await picture(file, { ignoreProfile: true })).width).toBe(BLOCKS.width);
});

test('a HEIC that the browser cannot read says what is missing', async ({ skip }) => {
  const file = new Blob([await fileOf('p3.heic')]);
  skip(await createImageBitmap(file).then(Boolean, () => false), 'This browser reads HEIC.');
  await expectError(() => setUp().picture(file), 'MISSING_DEPENDENCY', /libheif-js/);
});
