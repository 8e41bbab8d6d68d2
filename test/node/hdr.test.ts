import { capture, Movie } from 'framepipe';
import { describe, expect, test } from 'vitest';
import { x265 } from '../support/clips.js';
import { maxDifference, psnr } from '../support/compare.js';
import { rgbaInput } from '../support/ffmpeg-args.js';
import { ffmpeg } from '../support/ffmpeg.js';
import { setUp } from '../support/headless.js';
import { photo } from '../support/images.js';

const tags = (transfer) => ({ matrix: 'bt2020-ncl', primaries: 'bt2020', transfer });
const toSrgb = (light) => 255 * (light < 0.0031308 ? 12.92 * light : 1.055 * light ** (1 / 2.4) - 0.055);

/** The level at which a grey of this signal, from 0 to 1, is shown. */
async function greyOf(source, transfer, signal) {
  const luma = Math.round(64 + 876 * signal);
  const init = { format: 'I420P10', codedWidth: 2, codedHeight: 2, colorSpace: tags(transfer) };
  source.push(Uint16Array.of(luma, luma, luma, luma, 512, 512), init);
  const [red, green, blue] = (await capture(source)).data;
  expect(Math.max(red, green, blue) - Math.min(red, green, blue)).toBeLessThanOrEqual(1);
  return green;
}

// BT.2408's signal levels for a grey card of 26 cd/m², for white at 203, and for 1000.
describe.for([
  ['pq', 'smpte2084', [0.38, 0.58, 0.752]],
  ['hlg', 'arib-std-b67', [0.38, 0.75, 1]],
])('case 2: %s', ([transfer, ffmpegName, [card, white, peak]]) => {
  test('black stays black, a grey card keeps its light, and highlights roll off up to the peak', async () => {
    const source = (await setUp()).feed();
    expect(await greyOf(source, transfer, 0)).toBe(0);
    expect(Math.abs((await greyOf(source, transfer, card)) - toSrgb(26 / 203))).toBeLessThan(1.5);
    const levels = [];
    for (const share of [0, 0.25, 0.5, 0.75, 1])
      levels.push(await greyOf(source, transfer, white + (peak - white) * share));
    expect(levels[0]).toBeGreaterThan(220);
    expect(levels.slice(1).map((level, index) => level > levels[index])).not.toContain(false);
    expect([levels.at(-1), await greyOf(source, transfer, 1)]).toEqual([255, 255]);
  });

  test('a movie that zimg made from an sRGB picture shows that picture again, below the knee', async () => {
    const picture = photo(96, 64);
    // HLG's gamma acts on luminance, where zimg's acts on each channel, so they agree only on greys.
    picture.data.forEach(
      (level, at) =>
        at % 4 < 3 && (picture.data[at] = transfer === 'hlg' && at % 4 ? picture.data[at - 1] : level * 0.72),
    );
    const convert = `format=gbrp,zscale=tin=iec61966-2-1:pin=bt709:t=${ffmpegName}:p=bt2020:m=bt2020nc:r=tv:npl=203:agamma=0,format=yuv444p12le`;
    const colour = ['-colorspace', 'bt2020nc', '-color_primaries', 'bt2020', '-color_trc', ffmpegName];
    const bytes = ffmpeg(
      [[...rgbaInput(picture), '-vf', convert, ...colour, ...x265('lossless=1', 'yuv444p12le'), 'out.mp4']],
      picture.data,
    );
    const { context } = await setUp();
    expect(maxDifference(await capture(await Movie.open(bytes, { context })), picture)).toBeLessThanOrEqual(
      3,
    );
    const untoned = await Movie.open(bytes, { context, colorSpace: { transfer: 'bt709' } });
    expect(psnr(await capture(untoned), picture)).toBeLessThan(33);
  });
});

test.for([
  ['pq', [0.4, 0.3, 0.2]],
  ['hlg', [0.5, 0.35, 0.2]],
])('a colour in %s follows BT.2100 and the matrix of BT.2087', async ([transfer, signal]) => {
  const fromPq = (value) =>
    1e4 *
    ((value ** (32 / 2523) - 107 / 128) / (2413 / 128 - (2392 / 128) * value ** (32 / 2523))) **
      (8192 / 1305);
  const dot = (a, b) => a.reduce((sum, value, index) => sum + value * b[index], 0);
  const codes = signal.map((value) => Math.round(value * 255));
  const scene = codes.map((code) => (code / 255) ** 2 / 3);
  const nits =
    transfer === 'pq'
      ? codes.map((code) => fromPq(code / 255))
      : scene.map((light) => 1000 * light * dot(scene, [0.2627, 0.678, 0.0593]) ** 0.2);
  const rows = [
    [1.6605, -0.5876, -0.0728],
    [-0.1246, 1.1329, -0.0083],
    [-0.0182, -0.1006, 1.1187],
  ];
  const init = { format: 'RGBX', codedWidth: 1, codedHeight: 1, colorSpace: tags(transfer) };
  const source = (await setUp()).feed(Uint8Array.of(...codes, 0), init);
  expect(
    maxDifference(
      await capture(source),
      rows.map((row) => toSrgb(dot(row, nits) / 203)),
    ),
  ).toBeLessThan(1.5);
});
