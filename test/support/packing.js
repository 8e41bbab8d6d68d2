// Checks of the packer that run alike in Node and in the browser.
import { captureBlob, defineFilter, Picture } from 'framepipe';
import { AlphaVideo, packAlphaVideo } from 'framepipe/player';
import { expect } from 'vitest';
import { psnr } from './compare.js';
import { rgbaInput } from './ffmpeg-args.js';
import { disc, grey } from './gifts.js';
import { paint, pixelAt, premultiplied } from './images.js';
import { stored } from './stored.js';

/** Each frame is fainter than the one before. */
export function fading(width, height, count = 4) {
  const art = disc(width, height);
  return Array.from({ length: count }, (_, index) =>
    paint(width, height, (x, y) =>
      pixelAt(art, x, y).map((level, channel) => (channel === 3 ? level * (1 - index / 5) : level)),
    ),
  );
}

export async function expectFrames(file, frames, options) {
  const video = await AlphaVideo.open(file, options);
  expect(video.frameCount).toBe(frames.length);
  for await (const { index } of video.frames()) {
    const shown = await stored(video);
    expect(psnr(shown, premultiplied(frames[index]))).toBeGreaterThan(34);
    expect(psnr(grey(shown), grey(frames[index]))).toBeGreaterThan(34);
  }
  return video;
}

const fade = defineFilter({
  name: 'fade',
  params: { level: { type: 'number', default: 1 } },
  alpha: 'premultiplied',
  glsl: 'return image * level;',
});

/** Each gives `packAlphaVideo` its arguments for the frames of `fading`. */
export const INPUTS = {
  async 'a node'(frames, context) {
    const node = (await Picture.load(frames[0], { context })).pipe(fade());
    return [node, { frames: frames.length, onFrame: ({ index }) => node.set({ level: 1 - index / 5 }) }];
  },
  async 'a PNG sequence'(frames, context) {
    const pictures = await Promise.all(frames.map((frame) => Picture.load(frame, { context })));
    return [await Promise.all(pictures.map((picture) => captureBlob(picture)))];
  },
  async 'a WebM with alpha'(frames, _, ffmpeg) {
    const output = [
      '-c:v',
      'libvpx-vp9',
      '-lossless',
      '1',
      '-pix_fmt',
      'yuva420p',
      '-colorspace',
      'smpte170m',
      'out.webm',
    ];
    const raw = await new Blob(frames.map(({ data }) => data)).arrayBuffer();
    return [await ffmpeg([[...rgbaInput(frames[0]), ...output]], new Uint8Array(raw))];
  },
};

export async function expectPacks(input, context, ffmpeg) {
  const frames = fading(128, 96);
  const [source, options] = await INPUTS[input](frames, context, ffmpeg);
  for (const format of ['vap', 'side-by-side']) {
    const { file } = await packAlphaVideo(source, { context, format, quality: 1, ...options });
    const { info } = await expectFrames(file, frames, { context });
    expect(info).toMatchObject(
      format === 'vap' ? { format } : { format: 'plain', alphaSide: 'left', premultiplied: true },
    );
  }
}
