import { toUv, type Size } from '../../base/geometry.js';
import { draw, type ReadOptions, type Recipe } from '../../core/index.js';

/** The side of the block that one step of a reduction adds up. */
export const BLOCK = 8;

export function countBlocks(size: Size, block: Size): Size {
  return [Math.ceil(size[0] / block[0]), Math.ceil(size[1] / block[1])];
}

/**
 * Lays an output over the whole blocks that cover `image`, so that each part of it reads only its own
 * block, and can be drawn in tiles. `reach` is 0 where a block becomes one pixel.
 */
export function inBlocks(image: Recipe, block: Size, reach = 0): ReadOptions {
  const [across, down] = countBlocks(image.size, block);
  const window = toUv([0, 0, across * block[0], down * block[1]], image.size);
  return { image, window, reach, sampling: { filter: 'nearest' } };
}

export interface SumOptions {
  /** GLSL for what a pixel adds, from its stored `value`, its place `at` in 0…1 and its `index` in the block. */
  readonly term?: string;
  /** Adds up whole cells of this size, each texel with its like in the others. */
  readonly cell?: Size;
}

/** Adds up each block of `BLOCK`×`BLOCK` pixels in 32-bit floats. Every pixel counts once, at any size. */
export function sumBlocks(
  name: string,
  image: Recipe,
  { term = 'value', cell = [1, 1] }: SumOptions = {},
): Recipe {
  const block: Size = [BLOCK * cell[0], BLOCK * cell[1]];
  const [across, down] = countBlocks(image.size, block);
  const columns = Array.from(
    { length: BLOCK },
    (_, column) => `index = row * ${BLOCK} + ${column};
      at = first + vec2(${column}, row) * stride;
      value = image(at);
      sum += (${term}) * float(max(at.x, at.y) < 1.0);`,
  );
  return draw({
    name,
    size: [across * cell[0], down * cell[1]],
    fullSize: image.fullSize,
    inputs: { image: inBlocks(image, block, Math.max(...cell) > 1 ? Math.max(...block) : 0) },
    alpha: 'data',
    format: 'rgba32f',
    uniforms: { cell, size: [across * cell[0], down * cell[1]] },
    glsl: `vec2 texel = floor(uv * size), corner = floor((texel + 0.5) / cell) * cell;
      vec2 first = (corner * ${BLOCK - 1}.0 + texel + 0.5) / imageSize, stride = cell / imageSize, at;
      vec4 sum = vec4(0.0), value;
      for (int row = 0, index; row < ${BLOCK}; row++) { ${columns.join('\n')} }
      return sum;`,
  });
}

/** Adds up all the pixels, or cells, of an image into one. */
export function sumAll(name: string, image: Recipe, options: SumOptions = {}): Recipe {
  const { cell = [1, 1] } = options;
  const sums = sumBlocks(name, image, options);
  return sums.size[0] > cell[0] || sums.size[1] > cell[1] ? sumAll(name, sums, { cell }) : sums;
}

/** Numbers are read as they are: not every GPU can interpolate 32-bit floats. */
export function exactly(image: Recipe, reach?: number): ReadOptions {
  return { image, reach, sampling: { filter: 'nearest' } };
}
