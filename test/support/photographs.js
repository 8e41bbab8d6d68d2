// The pixels of the files in picture-files.js.
import { noise, paint } from './images.js';

/** Random colours, and in the first row the two reds that sRGB cannot tell apart. */
export const SWATCHES = noise(16, 16);
SWATCHES.data.set([255, 0, 0, 255, 240, 30, 20, 255]);

/** Blocks of 16×16, which survive a lossy codec. */
export const BLOCKS = paint(
  48,
  16,
  (x) =>
    [
      [240, 30, 20],
      [40, 200, 90],
      [200, 100, 50],
    ][x >> 4],
);

export const DEEP_SIZE = [19, 14];

/** A 16-bit RGBA pixel. Its red runs through the darkest 266 of the 4096 levels of 12 bits. */
export const deepPixel = (x, y) => [16 * (y * 19 + x), 3000 * x + 7, 65535 - 4001 * y, 65535 - 2500 * x];
