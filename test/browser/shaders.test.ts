import { capture, defineFilter, Display } from 'framepipe';
import { flip, sharpen } from 'framepipe/filters';
import { expect, test } from 'vitest';
import { maxDifference } from '../support/compare.js';
import { chain, expectError, identity } from '../support/graph.js';
import { flat, letterF, mirror, paint } from '../support/images.js';
import { createCanvas, pixelsOf, setUp } from '../support/page.js';
import { i420Init, toI420 } from '../support/yuv.js';

test("case 44: a shader that fails names its filter and line in this browser's words, and other views go on", async () => {
  const { context, feed, errors } = setUp();
  const source = feed(flat(24, 32, [0, 0, 0]));
  const faulty = defineFilter({ name: 'faulty', glsl: 'vec3 color = image.rgb;\nreturn nonsense;' })();
  chain(source, identity(), faulty, new Display(createCanvas(24, 32)));
  const { canvas } = source.pipe(new Display(createCanvas(24, 32)));
  await expectError(() => capture(faulty), 'SHADER_FAILED', /faulty.*line 2[^]*nonsense/);
  source.push(letterF());
  context.render();
  expect(maxDifference(pixelsOf(canvas), letterF())).toBe(0);
  expect(errors.splice(0)).toMatchObject([{ code: 'SHADER_FAILED' }]);
});

// Where `mediump` has 16 bits, as in WebKit and on phones, it cannot tell such pixels apart.
test.for([true, false])('case 44: one-pixel stripes stay exact at 3840 wide, with fuse %s', async (fuse) => {
  const stripes = paint(3840, 2, (x) => Array(3).fill(x % 2 ? 255 : 0));
  const { context, feed } = setUp({ fuse });
  for (const source of [feed(stripes), feed(toI420(stripes), i420Init(stripes))]) {
    const last = chain(source, sharpen(), flip(), identity());
    const { canvas } = last.pipe(new Display(createCanvas(3840, 2)));
    context.render();
    expect(
      [pixelsOf(canvas), await capture(last)].map((image) => maxDifference(image, mirror(stripes))),
    ).toEqual([0, 0]);
  }
});
