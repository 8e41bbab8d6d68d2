import { draw, type DrawOptions, type ReadOptions, type Recipe } from '../../core/index.js';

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

const MOVES = ['low', 'still', 'high']
  .flatMap((x, _, all) => all.map((y) => `vec2(${x}.x, ${y}.y)`))
  .filter((_, index) => index !== 4);

const lookAt = (move: string): string => `offset = unpackOffset(field(uv + ${move} * texel)) + ${move};
  best = dot(offset, offset) < best.z ? vec3(offset, dot(offset, offset)) : best;`;

// A seed has nothing nearer to find. Moves stop at the edge, so that a clamped read is not taken for one beyond it.
const JUMP = `vec4 own = field(uv);
  vec2 offset = unpackOffset(own);
  vec3 best = vec3(offset, dot(offset, offset));
  if (best.z == 0.0) return own;
  vec2 pixel = floor(uv * fieldSize), still = vec2(0.0);
  vec2 low = -min(pixel, jump), high = min(fieldSize - 1.0 - pixel, jump);
  ${MOVES.map(lookAt).join('\n')}
  return packOffset(best.xy);`;

/**
 * Spreads `seeds` so that each pixel holds the offset to the nearest one within `range` pixels, in one pass
 * for each doubling of the range.
 */
export function jumpFlood(seeds: Recipe, range: number): ReadOptions {
  const sampling = { filter: 'nearest' } as const;
  let field = seeds;
  for (let jump = 2 ** Math.floor(Math.log2(Math.max(Math.ceil(range), 1))); jump >= 1; jump /= 2) {
    field = draw({
      ...PACKED,
      name: 'jumpFlood',
      inputs: { field: { image: field, reach: jump, sampling } },
      uniforms: { jump, texel: seeds.size.map((side) => 1 / side) },
      glsl: JUMP,
    });
  }
  return { image: field, sampling };
}
