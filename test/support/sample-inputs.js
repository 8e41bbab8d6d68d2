// The inputs that the filters' examples name. scripts/make-demo-examples.mjs writes them for the site.
import { paint, random, smooth } from './images.js';

export const warm = ([red, green, blue]) => [red ** 0.7, green, blue ** 1.4];

/** Eight rows of eight discs, from small to large. */
export function tileSheet(side = 16) {
  return paint(8 * side, 8 * side, (x, y) => {
    const index = Math.floor(y / side) * 8 + Math.floor(x / side);
    const away = Math.hypot((x % side) + 0.5 - side / 2, (y % side) + 0.5 - side / 2);
    return Array(3).fill(255 * Math.min(1, Math.max(0, away - (side * index) / 100)));
  });
}

/** Scattered pixels whose colours are their own positions, as `voronoiConsumer` reads them. */
export function voronoiSeeds(width, height, share = 0.01) {
  const next = random(5);
  return paint(width, height, (x, y) =>
    next() < share ? [x % 256, y % 256, (x >> 8) + 8 * (y >> 8), 255] : [0, 0, 0, 0],
  );
}

export const PICTURES = {
  top: () => smooth(256, 256),
  disc: () => paint(64, 64, (x, y) => Array(3).fill(40 * (28 - Math.hypot(x - 31.5, y - 31.5)))),
  tiles: () =>
    paint(512, 512, (x, y) =>
      warm([x % 64, y % 64, (x >> 6) + 8 * (y >> 6)].map((entry) => entry / 63)).map((level) => 255 * level),
    ),
  discs: tileSheet,
  seeds: () => voronoiSeeds(256, 256),
};
