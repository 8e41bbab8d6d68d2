// The fields that we need of H.265's parameter sets, by its sections 7.3.2, 7.3.3, 7.3.4, 7.3.7 and E.2.1.
import type { FrameOptions } from '../frames/frame-init.js';
import { BitReader } from './bit-reader.js';

/** Earlier pictures that must be kept, by their distance in the order of showing. */
export type ReferenceSet = readonly { readonly delta: number; readonly used: boolean }[];

export interface SequenceSet {
  readonly id: number;
  /** As WebCodecs names it. */
  readonly codec: string;
  readonly size: readonly [width: number, height: number];
  /** Colour tags and pixel aspect. */
  readonly presentation: FrameOptions;
  /** Whether pictures may come in another order than they are shown in. */
  readonly reorders: boolean;
  readonly highestSubLayer: number;
  readonly separatePlanes: boolean;
  readonly hasChroma: boolean;
  readonly orderBits: number;
  readonly treeBlocks: number;
  readonly sampleOffsets: boolean;
  readonly referenceSets: readonly ReferenceSet[];
  /** How many long-term pictures it lists. Unset if slices can have none. */
  readonly longTermPictures?: number;
  readonly temporalMotion: boolean;
  /** What it uses that the WASM decoder cannot be trusted with. */
  readonly hazard?: string;
}

export interface PictureSet {
  readonly id: number;
  readonly sequenceId: number;
  readonly dependentSlices: boolean;
  readonly outputFlag: boolean;
  readonly extraSliceBits: number;
  readonly cabacInit: boolean;
  readonly listLengths: readonly number[];
  readonly listsModified: boolean;
  readonly hazard?: string;
}

/** By their numbers in H.273. */
const PRIMARIES: Partial<Record<number, string>> = { 1: 'bt709', 9: 'bt2020', 12: 'smpte432' };
const TRANSFERS: Partial<Record<number, string>> = { 16: 'pq', 18: 'hlg' };
const MATRICES: Partial<Record<number, string>> = {
  0: 'rgb',
  1: 'bt709',
  5: 'bt470bg',
  6: 'smpte170m',
  9: 'bt2020-ncl',
};
const PIXEL_ASPECTS = [
  1,
  1,
  12 / 11,
  10 / 11,
  16 / 11,
  40 / 33,
  24 / 11,
  20 / 11,
  32 / 11,
  80 / 33,
  18 / 11,
  15 / 11,
  64 / 33,
  160 / 99,
  4 / 3,
  3 / 2,
  2,
];
/** The most that any level allows. */
const [MAX_SIDE, MAX_SAMPLES] = [16888, 35_651_584];

export function readSequenceSet(unit: Uint8Array): SequenceSet {
  const reader = new BitReader(unit);
  const highestSubLayer = (reader.bits(8) >> 1) & 7;
  const { codec, isMain } = readProfile(reader, highestSubLayer);
  const id = reader.number(15);
  const chroma = reader.number(3);
  const separatePlanes = chroma === 3 && reader.flag();
  const [width, height] = [reader.number(MAX_SIDE), reader.number(MAX_SIDE)];
  const [cutX, cutY] = reader.flag()
    ? [reader.number() + reader.number(), reader.number() + reader.number()]
    : [0, 0];
  const size = [width - cutX * (chroma % 3 ? 2 : 1), height - cutY * (chroma === 1 ? 2 : 1)] as const;
  if (Math.min(...size) < 1) throw new RangeError('A picture has no size.');
  const [lumaBits, chromaBits] = [reader.number(8) + 8, reader.number(8) + 8];
  const orderBits = reader.number(12) + 4;
  reader.skipNumbers(3 * (reader.flag() ? highestSubLayer : 0) + 1);
  const reorders = reader.number() > 0;
  reader.skipNumbers(1);
  const treeSide = 2 ** (3 + reader.number(3) + reader.number(3));
  reader.skipNumbers(4);
  const ownScaling = reader.flag() && skipScalingLists(reader);
  const sampleOffsets = !!(reader.bits(2) & 1);
  const pcm = reader.flag();
  if (pcm) {
    reader.bits(8);
    reader.skipNumbers(2);
    reader.flag();
  }
  const referenceSets: ReferenceSet[] = [];
  for (let count = reader.number(64); count > 0; count--)
    referenceSets.push(readReferenceSet(reader, referenceSets));
  const longTermPictures = reader.flag() ? reader.number(32) : undefined;
  reader.bits((longTermPictures ?? 0) * (orderBits + 1));
  const temporalMotion = reader.bits(2) > 1;
  return {
    ...{ id, codec, size, highestSubLayer, separatePlanes, orderBits, sampleOffsets },
    ...{ reorders, referenceSets, longTermPictures, temporalMotion },
    hasChroma: chroma > 0 && !separatePlanes,
    treeBlocks: Math.ceil(width / treeSide) * Math.ceil(height / treeSide),
    presentation: reader.flag() ? readPresentation(reader, size) : {},
    hazard: firstOf({
      [`${['4:0:0', '4:2:0', '4:2:2', '4:4:4'][chroma]} chroma`]: chroma !== 1,
      [`${lumaBits}-bit luma with ${chromaBits}-bit chroma`]:
        lumaBits !== chromaBits || ![8, 10].includes(lumaBits),
      'a profile other than Main and Main 10': !isMain,
      'scaling lists of its own': ownScaling,
      'PCM blocks': pcm,
      'pictures larger than 8K': width * height > MAX_SAMPLES,
    }),
  };
}

export function readPictureSet(unit: Uint8Array): PictureSet {
  const reader = new BitReader(unit);
  const [id, sequenceId] = [reader.number(63), reader.number(15)];
  const [dependentSlices, outputFlag, extraSliceBits] = [reader.flag(), reader.flag(), reader.bits(3)];
  const cabacInit = !!(reader.bits(2) & 1);
  const listLengths = [reader.number(14) + 1, reader.number(14) + 1];
  reader.skipNumbers(1);
  const constrainedIntra = reader.bits(2) > 1;
  reader.skipNumbers(reader.flag() ? 3 : 2);
  const tiles = !!(reader.bits(6) & 2);
  if (tiles) {
    const edges = reader.number(19) + reader.number(21);
    if (!reader.flag()) reader.skipNumbers(edges);
    reader.flag();
  }
  const controlsDeblocking = reader.bits(2) & 1;
  if (controlsDeblocking && !(reader.bits(2) & 1)) reader.skipNumbers(2);
  const ownScaling = skipScalingLists(reader);
  return {
    ...{ id, sequenceId, dependentSlices, outputFlag, extraSliceBits, cabacInit, listLengths },
    listsModified: reader.flag(),
    hazard: firstOf({
      'constrained intra prediction': constrainedIntra,
      'scaling lists of its own': ownScaling,
      tiles,
    }),
  };
}

/** The first name whose condition holds. */
function firstOf(conditions: Record<string, boolean>): string | undefined {
  return Object.keys(conditions).find((name) => conditions[name]);
}

/** Nearest first: those shown before this picture, and then those shown after it. */
export function readReferenceSet(
  reader: BitReader,
  earlier: readonly ReferenceSet[],
  inSlice = false,
): ReferenceSet {
  const set = [];
  if (earlier.length && reader.flag()) {
    const model = earlier.at(inSlice ? -1 - reader.number(earlier.length - 1) : -1)!;
    const shift = (reader.flag() ? -1 : 1) * (reader.number() + 1);
    for (const { delta } of [...model, { delta: 0 }]) {
      const used = reader.flag();
      if ((used || reader.flag()) && delta + shift) set.push({ delta: delta + shift, used });
    }
    return set.sort(
      (a, b) => Math.sign(a.delta) - Math.sign(b.delta) || Math.abs(a.delta) - Math.abs(b.delta),
    );
  }
  for (const [side, count] of [reader.number(16), reader.number(16)].entries()) {
    for (let index = 0, delta = 0; index < count; index++) {
      delta += (side ? 1 : -1) * (reader.number() + 1);
      set.push({ delta, used: reader.flag() });
    }
  }
  return set;
}

function readProfile(reader: BitReader, subLayers: number): { codec: string; isMain: boolean } {
  const [space, highTier, profile] = [reader.bits(2), reader.flag(), reader.bits(5)];
  const compatible = Array.from({ length: 32 }, () => reader.flag()).reduce(
    (sum, set, bit) => sum + (set ? 2 ** bit : 0),
    0,
  );
  const limits = Array.from({ length: 6 }, () => reader.bits(8));
  const level = reader.bits(8);
  const present = Array.from({ length: subLayers && 8 }, () => reader.bits(2)).slice(0, subLayers);
  for (const flags of present) reader.bits((flags & 2 ? 88 : 0) + (flags & 1 ? 8 : 0));
  const hex = [compatible, ...limits].map((value) => value.toString(16).toUpperCase());
  const parts = [
    'hev1',
    ['', 'A', 'B', 'C'][space]! + profile,
    hex[0],
    `${highTier ? 'H' : 'L'}${level}`,
    ...hex.slice(1),
  ];
  // The intra-only forms of Main and Main 10 are filed under the range extensions, with 10-bit and 4:2:0 limits.
  const isMain =
    profile <= 3 || !!(compatible & 6) || (profile === 4 && (limits[0]! & 4) > 0 && limits[1]! >= 0x80);
  return { codec: parts.join('.').replace(/(\.0)+$/, ''), isMain };
}

/** Whether there were any. */
function skipScalingLists(reader: BitReader): boolean {
  if (!reader.flag()) return false;
  for (const [lists, numbers] of [
    [6, 16],
    [6, 64],
    [6, 65],
    [2, 65],
  ] as const)
    for (let list = 0; list < lists; list++) reader.skipNumbers(reader.flag() ? numbers : 1);
  return true;
}

function readPresentation(reader: BitReader, [width, height]: SequenceSet['size']): FrameOptions {
  const code = reader.flag() ? reader.bits(8) : 0;
  const given = code === 255 ? reader.bits(16) / reader.bits(16) : PIXEL_ASPECTS[code];
  const aspect = given && Number.isFinite(given) ? given : 1;
  const size = {
    displayWidth: Math.round(width * Math.max(aspect, 1)),
    displayHeight: Math.round(height / Math.min(aspect, 1)),
  };
  if (reader.flag()) reader.flag();
  if (!reader.flag()) return size;
  const fullRange = !!(reader.bits(4) & 1);
  const [primaries, transfer, matrix] = reader.flag()
    ? [PRIMARIES, TRANSFERS, MATRICES].map((names) => names[reader.bits(8)])
    : [];
  return {
    ...size,
    colorSpace: {
      fullRange,
      primaries: primaries ?? null,
      transfer: transfer ?? null,
      matrix: matrix ?? null,
    },
  };
}
