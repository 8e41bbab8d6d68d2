import { capture } from 'framepipe';
import { gaussianBlur } from 'framepipe/filters';
import { expect } from 'vitest';
import { psnr } from './compare.js';
import { noise, paint, photo, slice } from './images.js';
import { gaussian } from './reference.js';

/** From 1 to 64 in steps of 9%, and either side of each σ at which the blur changes its plan. */
const SIGMAS = [
  ...Array.from({ length: 49 }, (_, step) => 2 ** (step / 8)),
  ...[1.4, 1.8, 2, 4, 6.8, 10.2, 13.6, 20.4, 27.2, 40.8, 54.4].flatMap((at) => [at - 1e-3, at + 1e-3]),
];

/** At odd sizes. The last has the hardest edges that there are, and a rim unlike what lies inside it. */
export const SWEPT = {
  'a photo': () => photo(131, 97),
  noise: () => noise(101, 67),
  'black and white': () =>
    paint(103, 71, (x, y) => Array(3).fill(x && y < 70 && ((x / 23) ^ (y / 17)) & 1 ? 255 : 0)),
};

/** Holds the whole of `image`, and its three outermost pixels alone, to 45 dB of a true Gaussian. `source` shows it. */
export async function sweepBlur(source, image) {
  const { width, height } = image;
  const blur = source.pipe(gaussianBlur());
  const rimOf = (picture) => {
    const sides = [
      [0, 0, width, 3],
      [0, height - 3, width, 3],
      [0, 0, 3, height],
      [width - 3, 0, 3, height],
    ];
    return { data: sides.flatMap((side) => [...slice(picture, side).data]) };
  };
  for (const sigma of SIGMAS) {
    const [result, expected] = [
      await capture(blur.set({ blurRadiusInPixels: sigma })),
      gaussian(image, sigma),
    ];
    expect.soft(psnr(result, expected), `σ ${sigma}`).toBeGreaterThan(45);
    expect.soft(psnr(rimOf(result), rimOf(expected)), `the rim at σ ${sigma}`).toBeGreaterThan(45);
  }
}
