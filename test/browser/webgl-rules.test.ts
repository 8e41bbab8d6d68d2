// Where WebGL2 answers a mistake with a wrong picture, and no exception.
import { capture, defineFilter, draw, measure, table } from 'framepipe';
import { averageColor } from 'framepipe/filters';
import { expect, test } from 'vitest';
import { maxDifference } from '../support/compare.js';
import { flat, noise } from '../support/images.js';
import { spyOn } from '../support/live.js';
import { setUp, toImageData } from '../support/page.js';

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
  const { getExtension } = WebGL2RenderingContext.prototype;
  spyOn(WebGL2RenderingContext.prototype, 'getExtension').mockImplementation(function (name) {
    return name === 'EXT_color_buffer_float' ? null : getExtension.call(this, name);
  });
  const picture = await setUp().picture(toImageData(noise(8, 8)));
  await expect(measure(picture.pipe(averageColor()))).rejects.toMatchObject({ code: 'UNSUPPORTED' });
});

test("other code's row alignment does not spoil a capture of odd width", async () => {
  const { context, picture } = setUp();
  const image = noise(5, 4);
  const source = await picture(toImageData(image));
  context.gl.pixelStorei(context.gl.PACK_ALIGNMENT, 8);
  expect(maxDifference(await capture(source), image)).toBe(0);
});
