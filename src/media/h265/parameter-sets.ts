// The fields that we need of H.265's parameter sets, by its sections 7.3.2 to 7.3.4.
import type { Size } from '../../base/geometry.js';
import type { FrameOptions } from '../frames/frame-init.js';
import { BitReader } from './bit-reader.js';
import {
  readLongTermEntry,
  readReferenceSet,
  type LongTermReference,
  type ReferenceSet,
} from './reference-sets.js';
import { readVui, skipVuiTail } from './vui.js';

/** The smallest and the largest side of a kind of block, as powers of two. */
export type BlockSizes = readonly [minLog2: number, maxLog2: number];

/** A sequence parameter set (SPS). */
export interface SequenceSet {
  readonly id: number;
  /** As WebCodecs names it. */
  readonly codec: string;
  /** `main` is Main, Main 10 and their subsets. */
  readonly profile: 'main' | 'range extensions' | 'other';
  /** After cropping. */
  readonly size: Size;
  readonly codedSize: Size;
  /** In coding tree blocks (CTBs). */
  readonly sizeInCtbs: Size;
  readonly chroma: (typeof CHROMA_FORMATS)[number];
  readonly separatePlanes: boolean;
  readonly lumaBits: number;
  readonly chromaBits: number;
  /** Colour tags and pixel aspect. */
  readonly presentation: FrameOptions;
  /** How many pictures may precede one in decoding order and follow it in presentation order. */
  readonly reorderDepth: number;
  readonly highestSubLayer: number;
  /** How many low bits of the picture order count (POC) a slice carries. */
  readonly orderBits: number;
  readonly codingBlocks: BlockSizes;
  readonly transformBlocks: BlockSizes;
  readonly intraTransformDepth: number;
  /** Unset if there are none. */
  readonly pcmBlocks?: BlockSizes;
  readonly hasScalingLists: boolean;
  /** Sample adaptive offset. */
  readonly sao: boolean;
  readonly referenceSets: readonly ReferenceSet[];
  /** Unset if slices can have no long-term references. */
  readonly longTermPictures?: readonly LongTermReference[];
  readonly temporalMotion: boolean;
  /** Whether it turns on a tool of the range or screen content extensions, such as implicit RDPCM or palettes. */
  readonly hasExtendedTools: boolean;
}

/** Tiles along one side of the picture. */
export interface TileSpacing {
  readonly count: number;
  /** In CTBs, of all but the last. Unset if they are even. */
  readonly sizes?: readonly number[];
}

/** A picture parameter set (PPS). */
export interface PictureSet {
  readonly id: number;
  readonly sequenceId: number;
  readonly dependentSlices: boolean;
  readonly outputFlag: boolean;
  readonly extraSliceBits: number;
  readonly cabacInit: boolean;
  readonly listLengths: readonly number[];
  readonly constrainedIntra: boolean;
  readonly sliceChromaOffsets: boolean;
  /** For P slices, and for B slices. */
  readonly weighted: readonly [boolean, boolean];
  readonly tiles?: readonly [columns: TileSpacing, rows: TileSpacing];
  readonly wavefronts: boolean;
  readonly filtersAcrossTiles: boolean;
  readonly filtersAcrossSlices: boolean;
  readonly overridesDeblocking: boolean;
  readonly deblocks: boolean;
  readonly hasScalingLists: boolean;
  readonly listsModified: boolean;
  readonly headerExtension: boolean;
  readonly chromaOffsetLists: boolean;
}

const CHROMA_FORMATS = ['4:0:0', '4:2:0', '4:2:2', '4:4:4'] as const;
/** The most that any level allows. */
const MAX_SIDE = 16888;

export function readSequenceSet(unit: Uint8Array): SequenceSet {
  const reader = new BitReader(unit);
  const highestSubLayer = (reader.bits(8) >> 1) & 7;
  const { codec, profile } = readProfile(reader, highestSubLayer);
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
  const reorderDepth = reader.number(16);
  reader.skipNumbers(1);
  const [codingBlocks, transformBlocks] = [readBlockSizes(reader, 3), readBlockSizes(reader, 2)];
  reader.skipNumbers(1);
  const intraTransformDepth = reader.number();
  const hasScalingLists = reader.flag() && skipScalingLists(reader);
  const sao = !!(reader.bits(2) & 1);
  const pcmBlocks = reader.flag() ? readPcmBlocks(reader) : undefined;
  const referenceSets: ReferenceSet[] = [];
  for (let count = reader.number(64); count > 0; count--)
    referenceSets.push(readReferenceSet(reader, referenceSets));
  const longTermPictures = reader.flag()
    ? Array.from({ length: reader.number(32) }, () => readLongTermEntry(reader, orderBits))
    : undefined;
  const temporalMotion = reader.bits(2) > 1;
  const hasVui = reader.flag();
  const presentation = hasVui ? readVui(reader, size) : {};
  // The rest is read only where it matters, since old encoders wrote a VUI of another form.
  if (hasVui && profile === 'range extensions') skipVuiTail(reader, highestSubLayer);
  const hasExtendedTools = profile === 'range extensions' && readExtensions(reader);
  const ctbSide = 2 ** codingBlocks[1];
  return {
    ...{ id, codec, profile, size, separatePlanes, lumaBits, chromaBits, reorderDepth, highestSubLayer },
    ...{ codingBlocks, transformBlocks, intraTransformDepth, pcmBlocks, hasScalingLists, sao },
    ...{ orderBits, referenceSets, longTermPictures, temporalMotion, presentation, hasExtendedTools },
    chroma: CHROMA_FORMATS[chroma]!,
    codedSize: [width, height],
    sizeInCtbs: [Math.ceil(width / ctbSide), Math.ceil(height / ctbSide)],
  };
}

export function readPictureSet(unit: Uint8Array): PictureSet {
  const reader = new BitReader(unit);
  const [id, sequenceId] = [reader.number(63), reader.number(15)];
  const [dependentSlices, outputFlag, extraSliceBits] = [reader.flag(), reader.flag(), reader.bits(3)];
  const cabacInit = !!(reader.bits(2) & 1);
  const listLengths = [reader.number(14) + 1, reader.number(14) + 1];
  reader.skipNumbers(1);
  const [constrainedIntra, transformSkip] = [reader.flag(), reader.flag()];
  reader.skipNumbers(reader.flag() ? 3 : 2);
  const sliceChromaOffsets = reader.flag();
  const weighted = [reader.flag(), reader.flag()] as const;
  const [hasTiles, wavefronts] = [!!(reader.bits(2) & 1), reader.flag()];
  const tiles = hasTiles ? readTiles(reader) : undefined;
  const filtersAcrossTiles = !hasTiles || reader.flag();
  const filtersAcrossSlices = reader.flag();
  const controlsDeblocking = reader.flag();
  const overridesDeblocking = controlsDeblocking && reader.flag();
  const deblocks = !controlsDeblocking || !reader.flag();
  if (controlsDeblocking && deblocks) reader.skipNumbers(2);
  const hasScalingLists = skipScalingLists(reader);
  const listsModified = reader.flag();
  reader.skipNumbers(1);
  const headerExtension = reader.flag();
  const hasRangeExtension = reader.flag() && reader.bits(8) >= 0x80;
  if (hasRangeExtension && transformSkip) reader.skipNumbers(1);
  const chromaOffsetLists = hasRangeExtension && !!(reader.bits(2) & 1);
  return {
    ...{ id, sequenceId, dependentSlices, outputFlag, extraSliceBits, cabacInit, listLengths, listsModified },
    ...{
      constrainedIntra,
      sliceChromaOffsets,
      weighted,
      tiles,
      wavefronts,
      hasScalingLists,
      headerExtension,
    },
    ...{ filtersAcrossTiles, filtersAcrossSlices, overridesDeblocking, deblocks, chromaOffsetLists },
  };
}

/** Whether any of their tools is on. */
function readExtensions(reader: BitReader): boolean {
  const extensions = reader.flag() ? reader.bits(8) : 0;
  return !!(extensions & 0x7f) || (extensions >= 0x80 && reader.bits(9) > 0);
}

function readBlockSizes(reader: BitReader, least: number): BlockSizes {
  const min = least + reader.number(3);
  return [min, min + reader.number(3)];
}

function readPcmBlocks(reader: BitReader): BlockSizes {
  reader.bits(8);
  const sizes = readBlockSizes(reader, 3);
  reader.flag();
  return sizes;
}

function readTiles(reader: BitReader): PictureSet['tiles'] {
  const [columns, rows, isEven] = [reader.number(19) + 1, reader.number(21) + 1, reader.flag()];
  const readSpacing = (count: number): TileSpacing =>
    isEven ? { count } : { count, sizes: Array.from({ length: count - 1 }, () => reader.number() + 1) };
  return [readSpacing(columns), readSpacing(rows)];
}

function readProfile(reader: BitReader, subLayers: number): Pick<SequenceSet, 'codec' | 'profile'> {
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
  const codec = parts.join('.').replace(/(\.0)+$/, '');
  if (profile <= 3 || compatible & 6) return { codec, profile: 'main' };
  if (profile !== 4) return { codec, profile: 'other' };
  // The intra-only forms of Main and Main 10 are filed under the range extensions, with 10-bit, 4:2:0 and intra limits.
  return { codec, profile: limits[0]! & 4 && (limits[1]! & 0xa0) === 0xa0 ? 'main' : 'range extensions' };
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
