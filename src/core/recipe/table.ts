import { wholeRect, type Size } from '../geometry.js';
import { stored } from './draw.js';
import type { Recipe } from './recipe.js';

const tables = new WeakMap<ArrayBufferView, Recipe>();

/**
 * Numbers for a filter to look up: four to a texel, top row first. The same array gives the same table,
 * which is uploaded once, so never change an array after this. Floats are not interpolated.
 */
export function table(data: Uint8Array | Float32Array, size: Size): Recipe {
  const format = data instanceof Float32Array ? 'rgba32f' : 'rgba8';
  const recipe =
    tables.get(data) ??
    stored({
      name: 'table',
      size,
      content: 'data',
      unowned: true,
      fetch: (cache) => ({ framebuffer: cache.upload(size, format, { data }), area: wholeRect(size) }),
    });
  tables.set(data, recipe);
  return recipe;
}
