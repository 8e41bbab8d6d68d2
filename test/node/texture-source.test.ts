import { capture, TextureSource } from 'framepipe';
import { expect, test } from 'vitest';
import { maxDifference } from '../support/compare.js';
import { setUp } from '../support/headless.js';
import { flat, noise, premultiplied } from '../support/images.js';
import { createTexture } from '../support/plain-webgl.js';

const IMAGE = noise(8, 8, { alpha: (x) => (x + 1) / 8 });

test.for([false, true])(
  'an sRGB texture shows its own bytes, with premultiplied %s',
  async (isPremultiplied) => {
    const { context } = await setUp();
    const { gl } = context;
    const source = new TextureSource({ context });
    for (const format of [gl.SRGB8_ALPHA8, gl.RGBA8]) {
      const texture = createTexture(gl, isPremultiplied ? premultiplied(IMAGE) : IMAGE, format);
      source.push(texture, { width: 8, height: 8, premultiplied: isPremultiplied });
      expect(
        maxDifference(await capture(source, { premultiplied: true }), premultiplied(IMAGE)),
      ).toBeLessThanOrEqual(1);
    }
    expect(gl.getError()).toBe(gl.NO_ERROR);
  },
);

test('it is sRGB in a wider context too', async () => {
  const { context } = await setUp({ colorSpace: 'display-p3' });
  const source = new TextureSource({ context });
  source.push(createTexture(context.gl, flat(2, 2, [255, 0, 0])), { width: 2, height: 2 });
  expect(maxDifference(await capture(source), [234, 51, 35])).toBeLessThanOrEqual(1);
});

test('linear light is encoded after its alpha is taken out', async () => {
  const { context } = await setUp();
  const source = new TextureSource({ context });
  const texture = createTexture(context.gl, flat(2, 2, [51, 102, 0, 102]));
  source.push(texture, { width: 2, height: 2, premultiplied: true, linear: true });
  expect(maxDifference(await capture(source), [188, 255, 0, 102])).toBeLessThanOrEqual(1);
});
