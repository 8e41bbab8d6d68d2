// An exact histogram without scattering. A point for each pixel and channel costs a software rasteriser
// seconds, and cannot be drawn in tiles. Here each fragment counts eight levels of one block instead,
// and skips the block if an earlier pass found none of them there, as is usual in a photograph.
import type { Size } from '../../base/geometry.js';
import type { ParamSpec } from '../../base/params.js';
import { draw, type Recipe } from '../../core/index.js';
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
/** A block is so many texels of a lane: 36×26 pixels. No counter overflows its 4 bits in a row, or its 8 in a block. */
const COLUMNS = 3;
const ROWS = 26;

// Each float of a texel holds three levels, in nine bits each. One more bit makes it a normal number, which no GPU alters.
const FIELDS = [0, 9, 18];
const IN_A_TEXEL = 4 * FIELDS.length;
const NORMAL = 1 << 30;
/** The level of a pixel that is transparent or off the edge. */
const ABSENT = LEVELS;

/** Luminance is rounded down, in whole numbers so that a grey stays in its own bin on every GPU. */
function levelOf(type: HistogramType): string {
  const byteOf = (value: string): string =>
    `floor(clamp(${value} / max(color.a, 1e-4), 0.0, 1.0) * 255.0 + 0.5)`;
  const level =
    type === 'luminance'
      ? `(dot(${byteOf('color.rgb')}, vec3(2125, 7154, 721)) + 0.5) * 1e-4`
      : byteOf('dot(color.rgb, channel)');
  return `color.a <= 0.0 || x > 1.0 ? ${ABSENT} : int(${level})`;
}

// `nibbleOf` is 1 << 4 × the field that starts `at` a bit, by way of a float's exponent: software rasterisers shift
// one lane at a time. The field counts down from 7, and any more gives 0. `totalsOf` adds up four words of four bytes.
const COUNTERS = `uvec4 nibbleOf(ivec4 words, int at) {
  return uvec4(ivec4(intBitsToFloat((155 << 23) - (min(words & (511 << at), 8 << at) << (25 - at)))));
}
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
  const lanes = type === 'rgb' ? 3 : 1;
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
 * Packs the levels of twelve pixels into each texel, with a column for each lane, which is a channel.
 * Of each `factor` rows one is picked, at random so that stripes are sampled fairly.
 */
function packLevels(image: Recipe, type: HistogramType, lanes: number, factor: number): Recipe {
  const [width, height] = image.size;
  const rows = Math.min(height, Math.ceil(Math.max(height / factor, ALWAYS_COUNTED / width)));
  const block: Size = [COLUMNS * IN_A_TEXEL, 1];
  const size: Size = [countBlocks(image.size, block)[0] * COLUMNS * lanes, rows];
  const pixels = Array.from({ length: IN_A_TEXEL }, (_, index) => {
    const word = Math.floor(index / FIELDS.length);
    return `x = left + ${index}.5 * across;
      color = image(vec2(x, y[${word}]));
      words[${word}] |= (${levelOf(type)}) << ${FIELDS[index % FIELDS.length]};`;
  });
  return draw({
    name: 'histogram (pack)',
    size,
    fullSize: image.fullSize,
    inputs: { image: inBlocks(image, block, IN_A_TEXEL) },
    alpha: 'data',
    format: 'rgba32f',
    uniforms: { size, lanes, across: 1 / width, first: type === 'rgb' ? 0 : CHANNELS.indexOf(type) },
    glsl: `vec2 texel = floor(uv * size);
      float group = floor((texel.x + 0.5) / lanes), left = group * ${IN_A_TEXEL}.0 * across, x;
      vec3 channel = vec3(equal(vec3(first + texel.x - group * lanes), vec3(0, 1, 2)));
      uvec4 hash = (4u * uint(group) + uvec4(0, 1, 2, 3) + (uint(texel.y) << 16)) * 2654435761u;
      vec4 share = (vec4((hash ^ hash >> 15) * 2246822519u >> 26) + 0.5) / 64.0, color;
      vec4 y = (floor((texel.y + share) * (imageSize.y / size.y)) + 0.5) / imageSize.y;
      ivec4 words = ivec4(${NORMAL});
      ${pixels.join('\n')}
      return intBitsToFloat(words);`,
  });
}

/** GLSL that runs `each` on the `words` of every texel of `lane` in `block`, and `endRow` after each row, if `wanted`. */
function overBlock(wanted: string, each: string, endRow = ''): string {
  const texels = Array.from(
    { length: COLUMNS },
    (_, column) => `words = floatBitsToInt(levels(vec2(x[${column}], v))); ${each}`,
  );
  return `vec3 x = ((block.x * ${COLUMNS}.0 + vec3(0, 1, 2)) * lanes + lane + 0.5) / levelsSize.x;
    float top = block.y * ${ROWS}.0;
    for (float y = top + 0.5, end = ${wanted} ? min(top + ${ROWS}.0, levelsSize.y) : 0.0; y < end; y++) {
      float v = y / levelsSize.y;
      ivec4 words;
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
    uniforms: { size, lanes },
    glsl: `vec2 texel = floor(uv * size), block = floor((texel + 0.5) / vec2(lanes, 1.0));
      float lane = texel.x - block.x * lanes;
      uvec4 seen = uvec4(0);
      ${overBlock('true', FIELDS.map((at) => `seen |= uvec4(1) << (words >> ${at + 3} & 31);`).join(''))}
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
    inputs: { levels: inBlocks(levels, [COLUMNS * lanes, ROWS], ROWS), occupied: exactly(occupied) },
    alpha: 'data',
    format: 'rgba32f',
    helpers: [COUNTERS],
    uniforms: { size, lanes },
    glsl: `vec2 texel = floor(uv * size), block = floor((texel + 0.5) / vec2(2.0 * lanes, 16.0));
      float lane = floor(texel.x / 2.0) - block.x * lanes;
      int run = (int(texel.x) & 1) + (int(texel.y) & 15) * 2;
      int last = (8 * run + 7) * ${FIELDS.reduce((ones, at) => ones + (1 << at), 0)};
      uvec4 nibbles = uvec4(0), even = uvec4(0), odd = uvec4(0);
      ${overBlock(
        '(int(occupied[run >> 3] * 255.0 + 0.5) >> (run & 7) & 1) != 0',
        `words ^= last; nibbles += ${FIELDS.map((at) => `nibbleOf(words, ${at})`).join(' + ')};`,
        'even += nibbles & 0x0f0f0f0fu; odd += nibbles >> 4 & 0x0f0f0f0fu; nibbles = uvec4(0);',
      )}
      return vec4(totalsOf(even) + (totalsOf(odd) << 12));`,
  });
}

/** Turns each cell of sums into a row of 256 levels. */
function arrange(even: Recipe, odd: Recipe, cell: Size, type: HistogramType): Recipe {
  const [across, down] = countBlocks(even.size, cell);
  const size: Size = [LEVELS, across * down];
  const read = (lane: number): string => `vec2(${2 * lane}, 0) / evenSize`;
  const count = (lane: number): string =>
    `(level % 2 == 0 ? even(at + ${read(lane)}) : odd(at + ${read(lane)}))[level / 2 % 4]`;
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
      return vec4(${counts.join(', ')});`,
  });
}
