// Bytes in each kind of pixel format to the screen, beside the browser's own VideoFrame where it has the
// format, and else beside one plain copy of RGBA bytes.
import { photo } from '../../test/support/images.js';
import { toI420 } from '../../test/support/yuv.js';
import { SIZES, TILE, tiled } from '../pictures.js';
import { createCanvas, framepipePushing, HD, pixelsOf } from '../stage.js';

const ODD = [1919, 1079];
/** Chroma has been halved, and the test picture repeats with hard seams. */
const RIGHT = 32;
const COLOR_SPACE = { matrix: 'smpte170m', primaries: 'bt709', transfer: 'iec61966-2-1', fullRange: false };

/** A plane of `Type`, in which `sampleAt(x, y)` gives each sample. */
function plane(Type, width, height, sampleAt) {
  const samples = new Type(width * height);
  for (let y = 0, at = 0; y < height; y++) for (let x = 0; x < width; x++) samples[at++] = sampleAt(x, y);
  return samples;
}

/** The planes of the tiled picture in each format. */
function planesOf(format, [width, height], tile) {
  const [y, ...chromas] = toI420(tile);
  const luma = (column, row) => y[(row % TILE[1]) * TILE[0] + (column % TILE[0])];
  const chroma = (index, column, row) =>
    chromas[index][((row % (TILE[1] / 2)) * TILE[0]) / 2 + (column % (TILE[0] / 2))];
  const [across, down] = [Math.ceil(width / 2), Math.ceil(height / 2)];
  if (format === 'YUY2')
    return [
      plane(Uint8Array, 4 * across, height, (x, row) =>
        x & 1 ? chroma((x >> 1) & 1, x >> 2, row >> 1) : luma(x >> 1, row),
      ),
    ];
  const shift = { I420P10: 2, P010: 8 }[format] ?? 0;
  const Type = shift ? Uint16Array : Uint8Array;
  const first = plane(Type, width, height, (x, row) => luma(x, row) << shift);
  return format.startsWith('I420')
    ? [first, ...[0, 1].map((index) => plane(Type, across, down, (x, row) => chroma(index, x, row) << shift))]
    : [first, plane(Type, 2 * across, down, (x, row) => chroma(x & 1, x >> 1, row) << shift)];
}

function videoFrame(size, bytes, init) {
  const canvas = createCanvas(size);
  const context = canvas.getContext('2d', { alpha: false, willReadFrequently: true });
  function draw() {
    const frame = new VideoFrame(bytes, { ...init, timestamp: 0 });
    context.drawImage(frame, 0, 0);
    frame.close();
  }
  const finish = () => context.getImageData(0, 0, 1, 1);
  return { name: 'VideoFrame on a 2D canvas', minPsnr: RIGHT, draw, finish, pixels: () => pixelsOf(canvas) };
}

function job([format, size]) {
  async function setUp() {
    const tile = photo(...TILE);
    const expected = pixelsOf(tiled(size, tile));
    const bytes = await new Blob(planesOf(format, size, tile)).arrayBuffer();
    const coded = { codedWidth: size[0], codedHeight: size[1] };
    const init = { ...coded, format, colorSpace: COLOR_SPACE };
    const contenders = [
      framepipePushing(bytes, init, RIGHT),
      {
        ...framepipePushing(expected.data, { ...coded, format: 'RGBX' }, RIGHT),
        name: 'One copy of RGBX bytes',
      },
    ];
    if (!['P010', 'YUY2'].includes(format)) contenders.push(videoFrame(size, bytes, init));
    return { expected, contenders };
  }
  // A frame of a millisecond needs many turns for the script to settle and the median to hold still.
  const frames = size[0] > 2000 ? 3 : size[0] > 1000 ? 15 : 301;
  return { name: `Format: ${format}, ${size.join('×')}`, frames, setUp };
}

export default [
  ...SIZES.map((size) => ['I420P10', size]),
  ['P010', HD],
  ['NV12', HD],
  ['I420', ODD],
  ['YUY2', ODD],
].map(job);
