// ffmpeg's arguments for test movies, and checks that run alike in Node and in the browser.
import { capture } from 'framepipe';
import { expect } from 'vitest';
import { psnr } from './compare.js';

export const SIZE = { width: 128, height: 72 };

const TAGS = [
  '-colorspace',
  'bt709',
  '-color_primaries',
  'bt709',
  '-color_trc',
  'bt709',
  '-color_range',
  'tv',
];

export const x265 = (params, format = 'yuv420p') => [
  ...['-c:v', 'libx265', '-pix_fmt', format],
  ...['-x265-params', `log-level=none:keyint=12:min-keyint=12:scenecut=0:ctu=32:${params}`],
];

/** Each has several groups of pictures. x265's are open, so its key frames have leading pictures. */
export const CODECS = {
  'H.264 with B-frames': ['mp4', ['-c:v', 'libx264', '-pix_fmt', 'yuv420p', '-g', '12', '-bf', '3']],
  'H.264 in Matroska': ['mkv', ['-c:v', 'libx264', '-pix_fmt', 'yuv420p', '-g', '12', '-bf', '3']],
  'H.265 with B-frames and three slices': ['mp4', x265('bframes=4:slices=3')],
  'H.265 Main 10 in MOV': ['mov', [...x265('bframes=4', 'yuv420p10le'), '-tag:v', 'hvc1']],
  VP9: ['webm', ['-c:v', 'libvpx-vp9', '-pix_fmt', 'yuv420p', '-g', '12', '-cpu-used', '8']],
  AV1: [
    'mp4',
    ['-c:v', 'libaom-av1', '-pix_fmt', 'yuv420p', '-g', '12', '-cpu-used', '8', '-usage', 'realtime'],
  ],
};

/** A clip in which every frame is far from every other: the hue turns, and a pattern moves. */
export function pattern(options, file, { frames = 30, rate = 30 } = {}) {
  const source = `testsrc2=s=${SIZE.width}x${SIZE.height}:r=${rate},hue=h=n*47,gblur=sigma=1.5`;
  return ['-f', 'lavfi', '-i', source, '-frames:v', String(frames), ...TAGS, ...options, file];
}

/** A clip whose frame `n` is grey with luma 16 + 7n. */
export function numberedClip(options = [], file = 'out.mp4', { frames = 30, rate = 30, inputs = [] } = {}) {
  const source = `color=s=32x32:r=${rate}:d=${frames / rate},format=yuv420p,geq=lum=16+7*mod(N\\,30):cb=128:cr=128`;
  return ['-f', 'lavfi', '-i', source, ...inputs, '-g', '10', '-crf', '4', ...options, file];
}

/** Which frame of a `numberedClip` a node shows. */
export async function numberOn(node) {
  return Math.round(((await capture(node)).data[0] * 219) / 255 / 7);
}

/** ffmpeg's own decode of every frame of `file`. */
export function toRgba(file, chroma = 'f=bilinear:cin=left') {
  // zimg, because ffmpeg's default scaler places and rounds chroma loosely.
  const flags = ['-vf', `zscale=${chroma}:min=bt709:rin=tv,format=gbrp`];
  return ['-i', file, ...flags, '-fps_mode', 'passthrough', '-f', 'rawvideo', '-pix_fmt', 'rgba', 'out.rgba'];
}

export function splitFrames(bytes, { width, height } = SIZE) {
  const length = width * height * 4;
  return Array.from({ length: bytes.length / length }, (_, index) => ({
    width,
    height,
    data: bytes.subarray(index * length, (index + 1) * length),
  }));
}

/** Seeks to every frame of a 30 fps movie, out of order, and then reads them all in order. */
export async function expectExactFrames(movie, expected) {
  const count = expected.length;
  expect(movie.frameCount).toBe(count);
  const expectFrame = async (index) => {
    expect(movie.index).toBe(index);
    expect(psnr(await capture(movie), expected[index]), `frame ${index}`).toBeGreaterThan(45);
  };
  expect(psnr(expected[0], expected[1])).toBeLessThan(25);
  for (let turn = 0; turn < count; turn++) {
    const index = (count - 1 + turn * 23) % count;
    await movie.seek((index + (turn % 2) * 0.9) / 30);
    await expectFrame(index);
  }
  let next = 0;
  for await (const { index } of movie.frames()) {
    expect(index).toBe(next);
    await expectFrame(next++);
  }
  expect(next).toBe(count);
}

/** A raw H.265 stream of noise over a moving pattern, which gives every coding tool something to do. */
export function annexB(params, { frames = 30, format, size = '136x76', options = [] } = {}) {
  const source = `testsrc2=s=${size}:r=30,noise=alls=12:allf=t,hue=h=n*47`;
  return [
    '-f',
    'lavfi',
    '-i',
    source,
    '-frames:v',
    String(frames),
    ...options,
    ...x265(params, format),
    'out.hevc',
  ];
}

/** A copy of a faststart MP4 with no sound, in which the packet of this number is overwritten. */
export function withPacketRuined(file, number) {
  const bytes = new Uint8Array(file);
  const text = new TextDecoder('latin1').decode(bytes);
  const view = new DataView(bytes.buffer);
  const sizeOf = (index) => view.getUint32(text.indexOf('stsz') + 16 + 4 * index);
  let at = text.indexOf('mdat') + 4;
  for (let index = 0; index < number; index++) at += sizeOf(index);
  return bytes.fill(0xff, at, at + sizeOf(number));
}

/** A copy of an MP4 of ffmpeg's, whose last edit lasts so many milliseconds. */
export function withEditLength(file, milliseconds) {
  const bytes = new Uint8Array(file);
  const view = new DataView(bytes.buffer);
  const list = new TextDecoder('latin1').decode(bytes).lastIndexOf('elst') + 4;
  view.setUint32(list + 8 + 12 * (view.getUint32(list + 4) - 1), milliseconds);
  return bytes;
}

const vp9Part = (size, file) => [
  ...['-f', 'lavfi', '-i', `testsrc2=s=${size}:r=30:d=0.2`],
  ...['-c:v', 'libvpx-vp9', '-pix_fmt', 'yuv420p', '-cpu-used', '8', file],
];

/** The commands for a clip that is wide for six frames and then tall, as when a phone turns while recording. */
export const TURNING = [
  vp9Part('128x64', 'wide.webm'),
  vp9Part('64x128', 'tall.webm'),
  [
    '-f',
    'concat',
    '-protocol_whitelist',
    'data,file',
    '-safe',
    '0',
    '-i',
    'data:text/plain,file file:wide.webm\nfile file:tall.webm\n',
    '-c',
    'copy',
    'out.webm',
  ],
];

export async function expectTurningClip(movie) {
  const sizes = [];
  for await (const { index } of movie.frames()) sizes[index] = [movie.width, movie.height];
  expect(sizes).toEqual([...Array(6).fill([128, 64]), ...Array(6).fill([64, 128])]);
}
