import { FramepipeError, show } from '../../base/errors.js';
import type { Size } from '../../base/geometry.js';
import { stored } from './draw.js';
import type { Recipe } from './recipe.js';

const tables = new WeakMap<ArrayBufferView, Record<string, Recipe>>();

/**
 * Numbers for a filter to look up: four to a texel, top row first. The same array and size give the same
 * table, which is uploaded once, so never change an array after this. Floats are not interpolated.
 */
export function table(data: Uint8Array | Float32Array, size: Size): Recipe {
  // GL uploads nothing from the wrong array, and the texture would keep what it last held.
  if (
    !(data instanceof Float32Array || data instanceof Uint8Array) ||
    data.length !== 4 * size[0] * size[1]
  ) {
    throw new FramepipeError(
      'INVALID_FILTER',
      `A ${show(size)} table was given ${show(data)}. Give a Uint8Array or a Float32Array with four numbers for each texel.`,
    );
  }
  const known = tables.get(data) ?? {};
  tables.set(data, known);
  const format = data instanceof Float32Array ? 'rgba32f' : 'rgba8';
  return (known[size.join()] ??= stored({
    name: 'table',
    size: [...size],
    content: 'data',
    provider: { unowned: true, fetch: (image, cache) => cache.upload(image.size, format, { data }) },
  }));
}
