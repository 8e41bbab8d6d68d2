import type { Sampling } from '../core/index.js';

/** How to read at offsets of so many pixels from a pixel's centre. Whole pixels are quicker to read, and exact. */
export function filterAt(offsets: readonly number[]): Sampling['filter'] {
  return offsets.every((offset) => Math.abs(offset - Math.round(offset)) < 1e-6) ? 'nearest' : 'linear';
}
