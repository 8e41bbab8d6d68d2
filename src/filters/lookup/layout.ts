import { FramepipeError } from '../../base/errors.js';
import type { Size } from '../../base/geometry.js';

export const LAYOUT_NAMES = ['tiles', 'hald'] as const;

/**
 * How a cube of colours lies in an image. Red always runs left to right.
 * - `tiles`: one square for each blue, in reading order, with green running down. A strip is one row of them.
 *   The usual sizes are 512×512 and 1024×32.
 * - `hald`: all entries in reading order, red changing fastest and blue slowest. The usual sizes are 512×512
 *   (level 8) and 1728×1728 (level 12).
 */
export type TableLayout = (typeof LAYOUT_NAMES)[number];

/** A cube of `side` entries each way, in an image of `size`. */
export interface CubeLayout {
  readonly layout: TableLayout;
  readonly side: number;
  readonly size: Size;
}

/** The largest cube, a Hald image of level 16, holds every 8-bit colour. */
const MAX_SIDE = 256;

const EXPECTED = {
  tiles: 'n tiles of n×n pixels, such as 512×512 or a 1024×32 strip',
  hald: 'a Hald image, a square of n³ pixels a side, such as 512×512 or 1728×1728',
};

/** Those of `layouts` that an image of this size can have. Throws if there are none. */
export function layoutsFor(size: Size, layouts: readonly TableLayout[]): CubeLayout[] {
  const [width, height] = size;
  const side = Math.round(Math.cbrt(width * height));
  const isCube = side >= 2 && side <= MAX_SIDE && side ** 3 === width * height && width % side === 0;
  const fitting = layouts.filter(
    (layout) => isCube && (layout === 'hald' ? width === height : height % side === 0),
  );
  if (fitting.length) return fitting.map((layout) => ({ layout, side, size }));
  throw new FramepipeError(
    'INVALID_TABLE',
    `The table is ${width}×${height}. It must be ${layouts.map((layout) => EXPECTED[layout]).join(', or ')}, with no border and at most ${MAX_SIDE}³ entries.`,
  );
}

/** The index of the pixel that holds an entry. `grade.ts` does the same on the GPU. */
export function pixelOf(
  { layout, side, size }: CubeLayout,
  red: number,
  green: number,
  blue: number,
): number {
  if (layout === 'hald') return red + side * (green + side * blue);
  const columns = size[0] / side;
  return red + side * (blue % columns) + size[0] * (green + side * Math.floor(blue / columns));
}
