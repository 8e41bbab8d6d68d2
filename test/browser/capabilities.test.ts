import { capabilities, createContext, Movie, MovieWriter } from 'framepipe';
import { expect, test } from 'vitest';
import { CODECS, pattern } from '../support/clips.js';
import { expectError } from '../support/graph.js';
import { flat } from '../support/images.js';
import { ffmpeg, setUp } from '../support/page.js';
import { spyOn, stubGlobal, without } from '../support/stubs.js';

const missing = (reason) => ({ available: false, reason: expect.stringMatching(reason) });

test('what it says is what the rest of the library finds', async () => {
  const { context, feed } = setUp();
  const { webgl2, floatFramebuffers, softwareH265, camera, decode, encode } = await capabilities();
  expect([webgl2, floatFramebuffers, softwareH265, camera]).toEqual([
    { available: true, maxTextureSize: context.gl.getParameter(context.gl.MAX_TEXTURE_SIZE) },
    ...Array(3).fill({ available: true }),
  ]);
  for (const [codec, name] of [
    ['h264', 'H.264 with B-frames'],
    ['h265', 'H.265 with B-frames and three slices'],
  ]) {
    const file = await ffmpeg([pattern(CODECS[name][1], 'out.mp4', { frames: 2 })]);
    expect(decode[codec]).toEqual({
      available: true,
      decoder: (await Movie.open(file, { context })).decoder,
    });
    const writer = feed(flat(2, 2, [0, 0, 0])).pipe(new MovieWriter({ codec, size: [1280, 720] }));
    expect(
      await writer.start().then(
        () => true,
        () => false,
      ),
    ).toBe(encode[codec].available);
    writer.dispose();
  }
});

test('case 45: it says that WebGL2 was refused, or is not there', async () => {
  for (const { prototype } of [HTMLCanvasElement, OffscreenCanvas])
    spyOn(prototype, 'getContext').mockReturnValue(null);
  expect(await capabilities()).toMatchObject({
    webgl2: missing(/blocklisted/),
    webCodecs: { available: true },
  });
  await expectError(() => createContext(), 'WEBGL_UNAVAILABLE', /WebGL2/);
  without('WebGL2RenderingContext');
  expect(await capabilities()).toMatchObject({
    webgl2: missing(/no WebGL2/),
    floatFramebuffers: missing(/WebGL2/),
  });
});

test('case 45: it says that WebCodecs is missing, why, and what decodes instead', async () => {
  without('VideoDecoder', 'VideoEncoder');
  expect(await capabilities()).toMatchObject({
    webgl2: { available: true },
    webCodecs: missing(/no WebCodecs.*<video>/),
    decode: { h264: { available: true, decoder: 'element' } },
    encode: { h264: missing(/no WebCodecs/) },
  });
  stubGlobal('isSecureContext', false);
  expect(await capabilities()).toMatchObject({
    webCodecs: missing(/HTTPS/),
    encode: { vp9: missing(/HTTPS/) },
  });
});

test('a probe that throws is an answer too', async () => {
  spyOn(WebAssembly, 'compile').mockRejectedValue(new Error('Refused by the policy'));
  spyOn(VideoDecoder, 'isConfigSupported').mockRejectedValue(new TypeError('Unknown codec'));
  spyOn(HTMLMediaElement.prototype, 'canPlayType').mockReturnValue('');
  expect(await capabilities()).toMatchObject({
    softwareH265: missing(/wasm-unsafe-eval/),
    decode: { h265: missing(/decodes h265/) },
  });
});
