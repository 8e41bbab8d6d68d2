// A slice segment header, by section 7.3.6 of H.265.
import { BitReader } from './bit-reader.js';
import { IDR_N_LP, IDR_W_RADL, isKeySlice, typeOf } from './nal-units.js';
import type { PictureSet, SequenceSet } from './parameter-sets.js';
import {
  readLongTermReferences,
  readReferenceSet,
  type LongTermReference,
  type ReferenceSet,
} from './reference-sets.js';

export const [B_SLICE, I_SLICE] = [0, 2];

export interface SliceHeader {
  readonly sequence: SequenceSet;
  readonly picture: PictureSet;
  /** Of its first CTB, in raster order. */
  address: number;
  /** A dependent segment continues a slice, and has only `entryPoints` of the fields below. */
  isDependent: boolean;
  isOutput: boolean;
  /** The low bits of the picture order count. */
  orderLsb: number;
  references: ReferenceSet;
  longTermReferences: readonly LongTermReference[];
  temporalMotion: boolean;
  /** Whether its chroma has sample adaptive offset. */
  chromaSao: boolean;
  /** Equal for slices that have the same reference picture lists and collocated picture. Unset in an intra slice. */
  prediction?: string;
  /** Whether the loop filters cross its edges. */
  filtersAcross: boolean;
  /** How many tiles or wavefront rows begin after its first. Unset in a profile whose headers we cannot follow. */
  entryPoints?: number;
}

/** `setsOf` finds a picture parameter set, and the sequence parameter set that it names. */
export function readSliceHeader(
  unit: Uint8Array,
  setsOf: (id: number) => [PictureSet, SequenceSet],
): SliceHeader {
  const reader = new BitReader(unit);
  const isFirst = reader.flag();
  if (isKeySlice(unit)) reader.flag();
  const [picture, sequence] = setsOf(reader.number(63));
  const isDependent = !isFirst && picture.dependentSlices && reader.flag();
  const ctbs = sequence.sizeInCtbs[0] * sequence.sizeInCtbs[1];
  const address = isFirst ? 0 : reader.index(ctbs);
  if (!isFirst && !(address > 0 && address < ctbs)) throw new RangeError('A slice lies outside its picture.');
  const header: SliceHeader = {
    ...{ sequence, picture, address, isDependent },
    isOutput: true,
    orderLsb: 0,
    references: [],
    longTermReferences: [],
    temporalMotion: false,
    chromaSao: false,
    filtersAcross: picture.filtersAcrossSlices,
  };
  const kind = isDependent ? undefined : readReferences(reader, header, typeOf(unit));
  if (sequence.profile === 'other') return header;
  if (kind !== undefined) readCoding(reader, header, kind);
  header.entryPoints = picture.tiles || picture.wavefronts ? reader.number(ctbs) : 0;
  if (header.entryPoints) reader.bits(header.entryPoints * (reader.number(31) + 1));
  if (picture.headerExtension) reader.bits(8 * reader.number(256));
  reader.align();
  return header;
}

/** Gives the slice's type. */
function readReferences(reader: BitReader, header: SliceHeader, unitType: number): number {
  const { sequence, picture } = header;
  reader.bits(picture.extraSliceBits);
  const kind = reader.number(I_SLICE);
  header.isOutput = !picture.outputFlag || reader.flag();
  if (sequence.separatePlanes) reader.bits(2);
  if (unitType === IDR_W_RADL || unitType === IDR_N_LP) return kind;

  const { referenceSets, longTermPictures, orderBits } = sequence;
  header.orderLsb = reader.bits(orderBits);
  const references = reader.flag()
    ? referenceSets[reader.index(referenceSets.length)]
    : readReferenceSet(reader, referenceSets, true);
  if (!references) throw new RangeError('A slice names a reference set that does not exist.');
  header.references = references;
  if (longTermPictures)
    header.longTermReferences = readLongTermReferences(reader, longTermPictures, orderBits);
  header.temporalMotion = sequence.temporalMotion && reader.flag();
  return kind;
}

function readCoding(reader: BitReader, header: SliceHeader, kind: number): void {
  const { sequence, picture } = header;
  const lumaSao = sequence.sao && reader.flag();
  header.chromaSao = sequence.sao && hasChroma(sequence) && reader.flag();
  if (kind !== I_SLICE) header.prediction = readPrediction(reader, header, kind === B_SLICE);
  reader.skipNumbers(picture.sliceChromaOffsets ? 3 : 1);
  if (picture.chromaOffsetLists) reader.flag();
  const overrides = picture.overridesDeblocking && reader.flag();
  const deblocks = overrides ? !reader.flag() : picture.deblocks;
  if (overrides && deblocks) reader.skipNumbers(2);
  if (picture.filtersAcrossSlices && (lumaSao || header.chromaSao || deblocks))
    header.filtersAcross = reader.flag();
}

function readPrediction(reader: BitReader, header: SliceHeader, twoLists: boolean): string {
  const { sequence, picture, references, longTermReferences } = header;
  const overrides = reader.flag();
  const lengths = picture.listLengths
    .slice(0, twoLists ? 2 : 1)
    .map((length) => (overrides ? reader.number(14) + 1 : length));
  const choices = [...references, ...longTermReferences].filter(({ used }) => used).length;
  const lists = lengths.map((length) => {
    const modified = picture.listsModified && choices > 1 && reader.flag();
    return Array.from({ length }, (_, index) => (modified ? reader.index(choices) : index));
  });
  reader.bits(Number(twoLists) + Number(picture.cabacInit));
  const collocated = [];
  if (header.temporalMotion) {
    const list = twoLists && !reader.flag() ? 1 : 0;
    collocated.push(list, lengths[list]! > 1 ? reader.number() : 0);
  }
  if (picture.weighted[Number(twoLists)]) skipWeights(reader, lengths, hasChroma(sequence));
  reader.skipNumbers(1);
  return [...lists, collocated].join(';');
}

function skipWeights(reader: BitReader, lengths: number[], withChroma: boolean): void {
  const countFlags = (length: number): number =>
    Array.from({ length }, () => reader.flag()).filter(Boolean).length;
  reader.skipNumbers(withChroma ? 2 : 1);
  for (const length of lengths)
    reader.skipNumbers(2 * countFlags(length) + (withChroma ? 4 * countFlags(length) : 0));
}

function hasChroma({ chroma, separatePlanes }: SequenceSet): boolean {
  return chroma !== '4:0:0' && !separatePlanes;
}
