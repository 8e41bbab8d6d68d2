// What a browser's own compiler and canvas could change. The rest is in test/node/shaders.
import { capture, Display } from 'framepipe';
import { fromIsf, fromShadertoy } from 'framepipe/shaders';
import { expect, test } from 'vitest';
import { maxDifference } from '../support/compare.js';
import { mirror, noise, paint } from '../support/images.js';
import { createCanvas, pixelsOf, setUp } from '../support/page.js';

const PICTURE = noise(8, 4);

test('y is up on the canvas, for derivatives too', () => {
  const canvas = createCanvas(8, 4);
  const { context } = setUp({ canvas });
  const glsl =
    'void mainImage(out vec4 c, vec2 p) { c = vec4(p - 0.5, 100.0 + 50.0 * dFdy(p.y), 0.0) / 255.0; }';
  fromShadertoy(glsl)({ context, outputSize: [8, 4] }).pipe(new Display(canvas));
  context.render();
  expect(
    maxDifference(
      pixelsOf(canvas),
      paint(8, 4, (x, y) => [x, 3 - y, 150]),
    ),
  ).toBe(0);
});

test('a vertex shader feeds a persistent float buffer', async () => {
  const { context, feed } = setUp();
  const vertex =
    'varying vec2 at[3];\nvoid main() { at[2] = vec2(1.0 - isf_FragNormCoord.x, isf_FragNormCoord.y); }';
  const fragment = `/*{
  "INPUTS": [{ "NAME": "inputImage", "TYPE": "image" }],
  "PASSES": [{ "TARGET": "sum", "PERSISTENT": true, "FLOAT": true }, {}]
}*/
varying vec2 at[3];
void main() {
  vec4 total = IMG_THIS_PIXEL(sum);
  gl_FragColor = PASSINDEX == 0 ? total + IMG_NORM_PIXEL(inputImage, at[2]) : total / float(FRAMEINDEX + 1);
}`;
  const source = feed();
  const filter = source.pipe(fromIsf(fragment, { vertex })());
  for (let frame = 0; frame < 3; frame++) source.push(PICTURE);
  context.render();
  expect(maxDifference(await capture(filter), mirror(PICTURE))).toBeLessThanOrEqual(1);
});

test("an error has the user's line, in this compiler's words", async () => {
  const { context } = setUp();
  for (const mistake of ['float f() { return g(); }', 'float f() { }']) {
    const filter = fromShadertoy(`void mainImage(out vec4 c, vec2 p) {}\n\n${mistake}`)({ context });
    await expect(capture(filter)).rejects.toMatchObject({
      fault: { line: 3 },
      message: expect.not.stringContaining('fp_'),
    });
  }
});
