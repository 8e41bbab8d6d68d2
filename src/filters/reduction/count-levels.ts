// An exact histogram without scattering. A point for each pixel and channel costs a software rasteriser
// seconds, and cannot be drawn in tiles. Here each fragment counts eight levels of one block instead,
// and skips the block if an earlier pass found none of them there, as is usual in a photograph.
import type { Size } from '../../core/geometry.js';
import type { ParamSpec } from '../../core/params.js';
import { draw } from '../../core/recipe/draw.js';
import type { Recipe } from '../../core/recipe/recipe.js';
import { countBlocks, exactly, inBlocks, sumAll, sumBlocks } from './blocks.js';

export const LEVELS = 256;
const CHANNELS = ['red', 'green', 'blue', 'luminance'] as const;
export const HISTOGRAM_TYPE = {
  type: 'choice',
  options: ['rgb', 'red', 'green', 'blue', 'luminance'],
  default: 'rgb',
} as const satisfies ParamSpec;
export type HistogramType = (typeof HISTOGRAM_TYPE.options)[number];

/** Skipping pixels of an image this small would save nothing and lose accuracy. */
const ALWAYS_COUNTED = 256 * 256;
/** A block is so many texels of a lane: 32×30 pixels. No counter overflows its 4 bits in a row, or its 8 in a block. */
const COLUMNS = 8;
const ROWS = 30;

// Luminance is rounded down, in whole numbers so that a grey stays in its own bin on every GPU.
const LEVEL_OF = `float levelOf(vec4 color, float x, vec4 channel) {
  vec3 levels = floor(clamp(color.rgb / max(color.a, 1e-4), 0.0, 1.0) * 255.0 + 0.5);
  float light = floor((dot(levels, vec3(2125, 7154, 721)) + 0.5) * 1e-4);
  return color.a <= 0.0 || x > 1.0 ? float(channel == vec4(0.0)) : dot(vec4(levels, light), channel);
}`;

const BYTES = 'ivec4 bytesOf(vec4 texel) { return ivec4(texel * 255.0 + 0.5); }';

// `nibbleOf` is 1 << 4 × (level % 8), by way of a float's exponent: software rasterisers shift one lane at a time.
// `totalsOf` adds up four words of four byte counters.
const COUNTERS = `uvec4 nibbleOf(ivec4 levels) { return uvec4(ivec4(intBitsToFloat(((levels & 7) << 25) + (127 << 23)))); }
uvec4 totalsOf(uvec4 words) {
  const uvec4 at = uvec4(0, 8, 16, 24);
  return (words.xxxx >> at & 255u) + (words.yyyy >> at & 255u) + (words.zzzz >> at & 255u) + (words.wwww >> at & 255u);
}`;

/** 256×1: the count at each level for red, green, blue and luminance. `parts` holds the same in several such rows. */
export interface Counts {
  readonly total: Recipe;
  /** Each is small enough for a 32-bit float to hold exactly, which the total of a large photo is not. */
  readonly parts: Recipe;
}

/** Counts the straight colour of one in `factor` of the pixels that are not fully transparent. */
export function countLevels(image: Recipe, type: HistogramType, factor: number): Counts {
  const lanes = type === 'rgb' ? 4 : 2;
  const levels = packLevels(image, type, lanes, factor);
  const packed = countInBlocks(levels, occupancy(levels, lanes), lanes);
  // Two counts share each float, in 12 bits each. The even and the odd levels are added up apart.
  const cell: Size = [2 * lanes, 16];
  const halves = ['mod(value, 4096.0)', 'floor(value / 4096.0)'].map((term) =>
    sumBlocks('histogram (sum)', sumBlocks('histogram (sum)', packed, { cell, term }), { cell }),
  );
  const parts = arrange(halves[0]!, halves[1]!, cell, type);
  return {
    parts,
    total: parts.size[1] > 1 ? sumAll('histogram (sum)', parts, { cell: [LEVELS, 1] }) : parts,
  };
}

/**
 * Packs the levels of four pixels into each texel, with a column for each lane: the channels, and last a
 * lane that is 1 where a pixel is transparent or off the edge. Those are level 0 in the other lanes.
 * Of each `factor` rows one is picked, at random so that stripes are sampled fairly.
 */
function packLevels(image: Recipe, type: HistogramType, lanes: number, factor: number): Recipe {
  const [width, height] = image.size;
  const rows = Math.min(height, Math.ceil(Math.max(height / factor, ALWAYS_COUNTED / width)));
  const size: Size = [Math.ceil(width / 4) * lanes, rows];
  const pixels = [0, 1, 2, 3].map((index) => `levelOf(image(vec2(x[${index}], y)), x[${index}], channel)`);
  return draw({
    name: 'histogram (pack)',
    size,
    fullSize: image.fullSize,
    inputs: { image: inBlocks(image, [4, 1], 4) },
    alpha: 'data',
    format: 'rgba8',
    helpers: [LEVEL_OF],
    uniforms: { size, lanes, first: type === 'rgb' ? 0 : CHANNELS.indexOf(type) },
    glsl: `float column = floor(uv.x * size.x), group = floor(column / lanes), lane = column - group * lanes;
      vec4 channel = vec4(equal(vec4(first + lane), vec4(0, 1, 2, 3))) * float(lane < lanes - 1.0);
      vec4 x = (group * 4.0 + vec4(0.5, 1.5, 2.5, 3.5)) / imageSize.x;
      float row = floor(uv.y * size.y);
      uint hash = (uint(group) + (uint(row) << 16)) * 2654435761u;
      float share = (float((hash ^ hash >> 15) * 2246822519u >> 26) + 0.5) / 64.0;
      float y = (floor((row + share) * (imageSize.y / size.y)) + 0.5) / imageSize.y;
      return vec4(${pixels.join(', ')}) / 255.0;`,
  });
}

/** GLSL that runs `each` on the `bytes` of every texel of `lane` in `block`, and `endRow` after each row, if `wanted`. */
function overBlock(wanted: string, each: string, endRow = ''): string {
  const columns = Array.from({ length: COLUMNS }, (_, column) => column);
  // Past the image's edge a byte becomes 256 or more, which is no level.
  const places = columns.map(
    (column) => `float x${column} = (left + ${column}.0 * lanes) / levelsSize.x;
      int beyond${column} = x${column} > 1.0 ? 256 : 0;`,
  );
  const texels = columns.map(
    (column) => `bytes = bytesOf(levels(vec2(x${column}, v))) | beyond${column}; ${each}`,
  );
  return `float left = block.x * ${COLUMNS}.0 * lanes + lane + 0.5, top = block.y * ${ROWS}.0;
    ${places.join('\n')}
    for (float y = top + 0.5, end = ${wanted} ? min(top + ${ROWS}.0, levelsSize.y) : 0.0; y < end; y++) {
      float v = y / levelsSize.y;
      ivec4 bytes;
      ${texels.join('\n')}
      ${endRow}
    }`;
}

/** A texel for each lane of each block: 32 bits, one for each run of eight levels that occurs there. */
function occupancy(levels: Recipe, lanes: number): Recipe {
  const block: Size = [COLUMNS * lanes, ROWS];
  const [across, down] = countBlocks(levels.size, block);
  const size: Size = [across * lanes, down];
  return draw({
    name: 'histogram (survey)',
    size,
    fullSize: levels.fullSize,
    inputs: { levels: inBlocks(levels, block, block[0]) },
    alpha: 'data',
    format: 'rgba8',
    helpers: [BYTES],
    uniforms: { size, lanes },
    glsl: `vec2 texel = floor(uv * size), block = floor(texel / vec2(lanes, 1.0));
      float lane = texel.x - block.x * lanes;
      uvec4 seen = uvec4(0);
      ${overBlock('true', 'seen |= uvec4(1) << (bytes >> 3 & 31);')}
      return vec4(uvec4(seen.x | seen.y | seen.z | seen.w) >> uvec4(0, 8, 16, 24) & 255u) / 255.0;`,
  });
}

/** 2×16 texels for each lane of each block. Each holds eight counts, so neighbouring fragments skip together. */
function countInBlocks(levels: Recipe, occupied: Recipe, lanes: number): Recipe {
  const size: Size = [occupied.size[0] * 2, occupied.size[1] * 16];
  return draw({
    name: 'histogram (count)',
    size,
    fullSize: levels.fullSize,
    inputs: { levels: inBlocks(levels, [COLUMNS * lanes, ROWS], 4 * COLUMNS), occupied: exactly(occupied) },
    alpha: 'data',
    format: 'rgba32f',
    helpers: [BYTES, COUNTERS],
    uniforms: { size, lanes },
    glsl: `vec2 texel = floor(uv * size), block = floor(texel / vec2(2.0 * lanes, 16.0));
      float lane = floor(texel.x / 2.0) - block.x * lanes;
      int run = (int(texel.x) & 1) + (int(texel.y) & 15) * 2;
      uvec4 nibbles = uvec4(0), even = uvec4(0), odd = uvec4(0);
      ${overBlock(
        '(bytesOf(occupied)[run >> 3] >> (run & 7) & 1) != 0',
        'nibbles += nibbleOf(bytes) & uvec4(-ivec4(equal(bytes >> 3, ivec4(run))));',
        'even += nibbles & 0x0f0f0f0fu; odd += nibbles >> 4 & 0x0f0f0f0fu; nibbles = uvec4(0);',
      )}
      return vec4(totalsOf(even) + (totalsOf(odd) << 12));`,
  });
}

/** Turns each cell of sums into a row of 256 levels, and takes the pixels that are not there out of level 0. */
function arrange(even: Recipe, odd: Recipe, cell: Size, type: HistogramType): Recipe {
  const [across, down] = countBlocks(even.size, cell);
  const size: Size = [LEVELS, across * down];
  const read = (lane: number): string => `vec2(${2 * lane}, 0) / evenSize`;
  const count = (lane: number): string =>
    `(level % 2 == 0 ? even(at + ${read(lane)}) : odd(at + ${read(lane)}))[level / 2 % 4] - absent`;
  const counts = CHANNELS.map((channel, index) =>
    channel === type ? count(0) : type === 'rgb' && index < 3 ? count(index) : '0.0',
  );
  return draw({
    name: 'histogram (arrange)',
    size,
    fullSize: size,
    inputs: { even: exactly(even, Infinity), odd: exactly(odd, Infinity) },
    alpha: 'data',
    format: 'rgba32f',
    uniforms: { size, cell, across },
    glsl: `int level = int(uv.x * size.x), part = int(uv.y * size.y), run = level / 8;
      vec2 corner = vec2(part % int(across), part / int(across)) * cell + 0.5;
      vec2 at = (corner + vec2(run % 2, run / 2)) / evenSize;
      float absent = level == 0 ? odd(at + ${read(cell[0] / 2 - 1)}).x : 0.0;
      return vec4(${counts.join(', ')});`,
  });
}
