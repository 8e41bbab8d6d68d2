import { draw, type DrawOptions, type ReadOptions } from '../../core/recipe/draw.js';
import type { Recipe } from '../../core/recipe/recipe.js';

/**
 * Declares `packOffset` and `unpackOffset`, which keep a pair of whole numbers in four bytes.
 * Four zeros unpack to a point farther away than any seed, so they stand for "none".
 */
export const OFFSETS = `vec4 packOffset(vec2 offset) {
  vec2 whole = clamp(floor(offset + 32768.5), 0.0, 65535.0);
  vec2 high = floor(whole / 256.0);
  return vec4(high, whole - high * 256.0) / 255.0;
}
vec2 unpackOffset(vec4 bytes) {
  vec4 whole = floor(bytes * 255.0 + 0.5);
  return whole.xy * 256.0 + whole.zw - 32768.0;
}`;

/** What every image of packed offsets has in common. */
export const PACKED = {
  alpha: 'data',
  format: 'rgba8',
  helpers: [OFFSETS],
} as const satisfies Partial<DrawOptions>;

const NEIGHBOURS = ['low.x', '0.0', 'high.x']
  .flatMap((x) => ['low.y', '0.0', 'high.y'].map((y) => `vec2(${x}, ${y})`))
  .map(
    (move) => `offset = unpackOffset(field(uv + ${move} / fieldSize)) + ${move} * unit;
      best = dot(offset, offset) < best.z ? vec3(offset, dot(offset, offset)) : best;`,
  );

/**
 * Spreads `seeds` so that each pixel holds the offset to the nearest one within `range` pixels, in one pass
 * for each doubling of the range. An offset counts `unit` to a pixel.
 */
export function jumpFlood(seeds: Recipe, range: number, unit: number): ReadOptions {
  const sampling = { filter: 'nearest' } as const;
  let field = seeds;
  for (let jump = 2 ** Math.floor(Math.log2(Math.max(Math.ceil(range), 1))); jump >= 1; jump /= 2) {
    field = draw({
      ...PACKED,
      name: 'jumpFlood',
      inputs: { field: { image: field, reach: jump, sampling } },
      uniforms: { jump, unit },
      glsl: `vec2 pixel = floor(uv * fieldSize), offset;
        vec2 low = -min(pixel, jump), high = min(fieldSize - 1.0 - pixel, jump);
        vec3 best = vec3(0.0, 0.0, 1e30);
        ${NEIGHBOURS.join('\n')}
        return packOffset(best.xy);`,
    });
  }
  return { image: field, sampling };
}
