// How much lighter each pixel is than the like pixels around it: an unnormalised bilateral filter, on a bilateral
// grid. A neighbour across a strong edge has no weight at all, so whatever is done with the result leaves no halo.
import { scaleSize, type Size } from '../../base/geometry.js';
import { draw, type Recipe } from '../../core/index.js';
import { LUMINANCE } from '../luminance.js';

/** The grid's cells along the picture's longer side. A share of the picture, so a preview matches its export. */
const CELLS = 32;
/** The samples along each side of a cell. */
const SAMPLES = 8;
/** The grid has a tile of cells for each of its levels of luma, in so many columns and rows. */
const TILES = [8, 4] as const;
const LAST_LEVEL = TILES[0] * TILES[1] - 1;
/** A difference in luma counts for less as it grows, and from this one on for nothing. */
const EDGE = 0.25;

/** The results lie within ±0.06, so magnified like this they lose little in a byte. */
export const DETAIL_CODE = `vec2 packDetail(vec2 detail) { return detail * 8.0 + 128.0 / 255.0; }
float unpackDetail(float code) { return (code - 128.0 / 255.0) * 0.125; }`;

const OPAQUE = { alpha: 'straight', opaque: true, helpers: [LUMINANCE, DETAIL_CODE] } as const;
const NEAREST = { filter: 'nearest' } as const;

/** Declares `tile` and `cell`, for a texel of the grid. */
const PLACE_IN_GRID = `vec2 tile = floor(uv * vec2(${TILES.join(', ')}));
  vec2 cell = floor(uv * vec2(${TILES.join(', ')}) * cells) - tile * cells;`;

const DETAIL_FROM = `vec2 detailFrom(vec4 color, vec2 levels) {
  vec2 difference = levels - clamp(luminance(color.rgb), 0.0, 1.0);
  vec2 likeness = max(1.0 - difference * difference * ${1 / EDGE ** 2}.0, 0.0);
  return difference * likeness * likeness * likeness * color.a;
}`;

/** Each texel holds the detail that a pixel of its level would have in its cell, and that for the next level. */
const splatGlsl = (): string => `${PLACE_IN_GRID}
  vec2 levels = (tile.x + ${TILES[0]}.0 * tile.y + vec2(0.0, 1.0)) / ${LAST_LEVEL}.0, sum = vec2(0.0);
  vec2 apart = 1.0 / (${SAMPLES}.0 * cells), at = cell / cells + 0.5 * apart;
  for (int row = 0; row < ${SAMPLES}; row++) {
    sum += ${Array.from({ length: SAMPLES }, (_, column) => `detailFrom(image(at + vec2(${column}.0 * apart.x, 0.0)), levels)`).join(' + ')};
    at.y += apart.y;
  }
  return vec4(packDetail(sum / ${SAMPLES ** 2}.0), 0.0, 1.0);`;

/** A binomial blur of 5×5 cells, in nine reads that stay within the tile. */
const BLUR = `${PLACE_IN_GRID}
  vec4 sum = vec4(0.0);
  for (int at = 0; at < 9; at++) {
    vec2 side = vec2(at % 3, at / 3) - 1.0, weight = (6.0 - abs(side)) / 16.0;
    sum += weight.x * weight.y * grid((tile * cells + clamp(cell + 1.2 * side, vec2(0.0), cells - 1.0) + 0.5) / gridSize);
  }
  return sum;`;

const SLICE = `float place = clamp(luminance(image.rgb) / max(image.a, 1e-4), 0.0, 1.0) * ${LAST_LEVEL}.0, level = floor(place);
  float row = floor((level + 0.5) / ${TILES[0]}.0);
  vec2 corner = vec2(level - row * ${TILES[0]}.0, row) * cells;
  vec2 pair = grid((corner + clamp(uv * cells, vec2(0.5), cells - 0.5)) / gridSize).rg;
  return vec4(image.rgb, mix(pair.x, pair.y, place - level));`;

/** The image's colour with its detail in place of alpha, so that for an opaque image one read gives both. */
export function localDetail(image: Recipe): Recipe {
  const { fullSize } = image;
  const cells = scaleSize(fullSize, CELLS / Math.max(...fullSize));
  const size: Size = [cells[0] * TILES[0], cells[1] * TILES[1]];
  const common = { ...OPAQUE, fullSize, uniforms: { cells } };

  const samples = draw({
    name: 'develop (reduce)',
    size: scaleSize(cells, SAMPLES),
    fullSize,
    inputs: { image },
  });
  const splatted = draw({
    ...common,
    name: 'develop (grid)',
    size,
    inputs: { image: { image: samples, reach: Infinity, sampling: NEAREST } },
    helpers: [...OPAQUE.helpers, DETAIL_FROM],
    glsl: splatGlsl(),
  });
  const grid = draw({
    ...common,
    name: 'develop (blur)',
    size,
    inputs: { grid: { image: splatted, reach: Infinity } },
    glsl: BLUR,
  });
  return draw({
    ...common,
    name: 'develop (detail)',
    alpha: 'data',
    size: image.size,
    inputs: { image, grid: { image: grid, reach: Infinity } },
    glsl: SLICE,
  });
}
