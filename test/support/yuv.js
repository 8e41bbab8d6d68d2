// YUV on the CPU, from the standards' own equations.
import { pixelAt } from './images.js';

const WEIGHTS = { smpte170m: [0.299, 0.114], bt709: [0.2126, 0.0722], 'bt2020-ncl': [0.2627, 0.0593] };

export const MATRICES = Object.keys(WEIGHTS);

/** Codes of `bits` bits to unrounded levels from 0 to 255. */
export function yuvToRgb([y, u, v], { matrix = 'smpte170m', fullRange = false, bits = 8 } = {}) {
  const [kr, kb] = WEIGHTS[matrix];
  const step = 2 ** (bits - 8);
  const luma = fullRange ? y / (2 ** bits - 1) : (y / step - 16) / 219;
  const [cb, cr] = [u, v].map((code) => (code - 128 * step) / (fullRange ? 2 ** bits - 1 : 224 * step));
  const red = luma + 2 * (1 - kr) * cr;
  const blue = luma + 2 * (1 - kb) * cb;
  const green = (luma - kr * red - kb * blue) / (1 - kr - kb);
  return [red, green, blue].map((value) => Math.min(Math.max(value, 0), 1) * 255);
}

/** The three planes of limited-range BT.601, with chroma averaged over each 2×2 block. */
export function toI420(image) {
  const { width, height } = image;
  const [across, down] = [Math.ceil(width / 2), Math.ceil(height / 2)];
  const luma = ([red, green, blue]) => (0.299 * red + 0.587 * green + 0.114 * blue) / 255;
  const planes = [width * height, across * down, across * down].map((length) => new Uint8Array(length));
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      planes[0][y * width + x] = Math.round(16 + 219 * luma(pixelAt(image, x, y)));
      if (x % 2 || y % 2) continue;
      const block = [0, 1, 2, 3].map((corner) => pixelAt(image, x + (corner & 1), y + (corner >> 1)));
      const mean = [0, 1, 2].map((channel) => block.reduce((sum, pixel) => sum + pixel[channel] / 4, 0));
      planes[1][(y / 2) * across + x / 2] = Math.round(128 + (224 * (mean[2] / 255 - luma(mean))) / 1.772);
      planes[2][(y / 2) * across + x / 2] = Math.round(128 + (224 * (mean[0] / 255 - luma(mean))) / 1.402);
    }
  }
  return planes;
}

export function flatI420(width, height, [y, u, v]) {
  const chroma = Math.ceil(width / 2) * Math.ceil(height / 2);
  return [
    new Uint8Array(width * height).fill(y),
    new Uint8Array(chroma).fill(u),
    new Uint8Array(chroma).fill(v),
  ];
}

export function i420Init({ width, height }, extra) {
  return {
    format: 'I420',
    codedWidth: width,
    codedHeight: height,
    colorSpace: { matrix: 'smpte170m' },
    ...extra,
  };
}
