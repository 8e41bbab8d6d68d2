// The start of a slice segment header, by section 7.3.6.1 of H.265.
import { BitReader } from './bit-reader.js';
import { IDR_N_LP, IDR_W_RADL, isKeySlice, typeOf } from './nal-units.js';
import { readReferenceSet, type PictureSet, type ReferenceSet, type SequenceSet } from './parameter-sets.js';

const [B_SLICE, I_SLICE] = [0, 2];

export interface SliceHeader {
  readonly sequence: SequenceSet;
  readonly isFirst: boolean;
  /** The low bits of the picture's place in the order of showing. Unset in a dependent segment. */
  order?: number;
  references: ReferenceSet;
  /** Equal for slices that predict from the same pictures in the same way. Unset in an intra slice. */
  prediction?: string;
  /** What it uses that the WASM decoder cannot be trusted with. */
  hazard?: string;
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
  const header: SliceHeader = {
    sequence,
    isFirst,
    references: [],
    hazard: sequence.hazard ?? picture.hazard,
  };
  if (!isFirst) {
    if (picture.dependentSlices && reader.flag()) return { ...header, hazard: 'dependent slice segments' };
    reader.index(sequence.treeBlocks);
  }
  reader.bits(picture.extraSliceBits);
  const kind = reader.number(I_SLICE);
  if (picture.outputFlag && !reader.flag()) header.hazard ??= 'hidden pictures';
  if (sequence.separatePlanes) reader.bits(2);
  if (typeOf(unit) === IDR_W_RADL || typeOf(unit) === IDR_N_LP) return { ...header, order: 0 };

  const { referenceSets, longTermPictures } = sequence;
  header.order = reader.bits(sequence.orderBits);
  const references = reader.flag()
    ? referenceSets[reader.index(referenceSets.length)]
    : readReferenceSet(reader, referenceSets, true);
  if (!references) throw new RangeError('A slice names a reference set that does not exist.');
  header.references = references;
  if (longTermPictures !== undefined && (longTermPictures && reader.number()) + reader.number())
    return { ...header, hazard: 'long-term reference pictures' };
  if (kind === I_SLICE) return header;
  return { ...header, prediction: readPrediction(reader, header, picture, kind === B_SLICE).join() };
}

function readPrediction(
  reader: BitReader,
  { sequence, references }: SliceHeader,
  picture: PictureSet,
  twoLists: boolean,
): number[][] {
  const temporalMotion = sequence.temporalMotion && reader.flag();
  if (sequence.sampleOffsets) reader.bits(sequence.hasChroma ? 2 : 1);
  const overrides = reader.flag();
  const lengths = picture.listLengths
    .slice(0, twoLists ? 2 : 1)
    .map((length) => (overrides ? reader.number(14) + 1 : length));
  const choices = references.filter(({ used }) => used).length;
  const lists = lengths.map((length) => {
    const modified = picture.listsModified && choices > 1 && reader.flag();
    return Array.from({ length }, (_, index) => (modified ? reader.index(choices) : index));
  });
  reader.bits(Number(twoLists) + Number(picture.cabacInit));
  if (!temporalMotion) return [lengths, ...lists];
  const list = twoLists && !reader.flag() ? 1 : 0;
  return [lengths, ...lists, [list, lengths[list]! > 1 ? reader.number() : 0]];
}
