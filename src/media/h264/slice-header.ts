// Takes an H.264 slice header apart (7.3.3), and puts it together again. It throws for what it does not know.
import { binary, bytesOf, escaped, expGolomb, readerOf, unescaped, type CopyingReader } from './bits.js';
import type { Sequence } from './sequence-set.js';

const [P, B, I] = [0, 1, 2];
const MAX_HEADER_BYTES = 2048;
/** How many numbers follow each memory management operation. */
const OPERANDS = [0, 1, 1, 2, 1, 0, 1];

/** What a picture parameter set says that a slice header depends on. */
export interface PictureSet {
  readonly id: number;
  readonly isCabac: boolean;
  readonly hasBottomOrder: boolean;
  readonly listLengths: readonly number[];
  /** For P and for B slices. */
  readonly isWeighted: readonly boolean[];
  readonly controlsDeblocking: boolean;
  readonly countsRedundant: boolean;
}

/** The texts are runs of bits that are left as they are. */
export interface SliceHeader {
  readonly start: string;
  readonly frameNumber: number;
  readonly order: string;
  /** Its reference lists and their weights. */
  readonly prediction: string;
  /** Memory management operations, each with its operands. Unset for a sliding window. */
  readonly marking?: readonly (readonly number[])[];
  readonly end: string;
  readonly isCabac: boolean;
}

export function isReference(unit: Uint8Array): boolean {
  return unit[0]! >> 5 > 0;
}

export function readPictureSet(unit: Uint8Array): PictureSet {
  const reader = readerOf(unit, MAX_HEADER_BYTES);
  const id = reader.number();
  reader.number();
  const [isCabac, hasBottomOrder] = [reader.flag(), reader.flag()];
  if (reader.number()) throw new RangeError('It has slice groups.');
  const listLengths = [reader.number(31) + 1, reader.number(31) + 1];
  const isWeighted = [reader.flag(), reader.bits(2) === 1];
  reader.skipNumbers(3);
  const [controlsDeblocking, , countsRedundant] = [reader.flag(), reader.flag(), reader.flag()];
  return { id, isCabac, hasBottomOrder, listLengths, isWeighted, controlsDeblocking, countsRedundant };
}

/** Of a slice that is not an IDR picture's. */
export function readSliceHeader(
  unit: Uint8Array,
  sequence: Sequence,
  sets: ReadonlyMap<number, PictureSet>,
): SliceHeader {
  const reader = readerOf(unit, MAX_HEADER_BYTES);
  reader.number();
  const type = reader.number() % 5;
  const set = sets.get(reader.number());
  const start = reader.take();
  const frameNumber = reader.bits(sequence.frameNumberBits);
  reader.take();
  if (!set || type > I || sequence.orderType === 1 || (sequence.hasFields && reader.flag()))
    throw new RangeError('It is a field, or a rare kind of slice.');
  reader.bits(sequence.orderBits);
  reader.skipNumbers(Number(set.hasBottomOrder && !sequence.orderType) + Number(set.countsRedundant));
  const order = reader.take();
  if (type === B) reader.flag();
  let lengths = set.listLengths.slice(0, type === I ? 0 : type === P ? 1 : 2);
  if (type !== I && reader.flag()) lengths = lengths.map(() => reader.number(31) + 1);
  for (let list = 0; list < lengths.length; list++)
    if (reader.flag()) while (reader.number(3) !== 3) reader.number();
  if (set.isWeighted[type]) skipWeights(reader, lengths, sequence.chromaFormat > 0);
  const prediction = reader.take();
  const marking = isReference(unit) && reader.flag() ? readMarking(reader) : undefined;
  reader.take();
  reader.skipNumbers(set.isCabac && type !== I ? 2 : 1);
  if (set.controlsDeblocking && reader.number() !== 1) reader.skipNumbers(2);
  return { start, frameNumber, order, prediction, marking, end: reader.take(), isCabac: set.isCabac };
}

/** A copy of the slice with another header. */
export function withHeader(
  unit: Uint8Array,
  sequence: Sequence,
  old: SliceHeader,
  changes: Partial<SliceHeader>,
): Uint8Array {
  const bitsOf = ({ start, frameNumber, order, prediction, marking, end, isCabac }: SliceHeader): string => {
    const operations = marking ? `1${marking.flat().map(expGolomb).join('')}1` : '0';
    const number = binary(frameNumber, sequence.frameNumberBits);
    const bits = [
      binary(unit[0]!, 8),
      start,
      number,
      order,
      prediction,
      isReference(unit) ? operations : '',
      end,
    ].join('');
    // With CABAC, the data begin on a whole byte.
    return isCabac ? bits.padEnd(8 * Math.ceil(bits.length / 8), '1') : bits;
  };
  const [skipped, header] = [bitsOf(old).length, bitsOf({ ...old, ...changes })];
  const source = unescaped(unit);
  const bytes = new Uint8Array(source.length + Math.ceil((header.length - skipped) / 8));
  for (let at = header.length >> 3; at < bytes.length; at++) {
    const bit = 8 * at + skipped - header.length;
    bytes[at] = (((source[bit >> 3] ?? 0) << 8) | (source[(bit >> 3) + 1] ?? 0)) >> (8 - (bit & 7));
  }
  bytes[header.length >> 3]! &= 255 >> (header.length & 7);
  bytesOf(header).forEach((byte, at) => (bytes[at]! |= byte));
  let length = bytes.length;
  while (!bytes[length - 1]) length--;
  return escaped(bytes.subarray(0, length));
}

function skipWeights(reader: CopyingReader, lengths: number[], hasChroma: boolean): void {
  reader.skipNumbers(hasChroma ? 2 : 1);
  for (let count = lengths.reduce((sum, length) => sum + length); count--;) {
    if (reader.flag()) reader.skipNumbers(2);
    if (hasChroma && reader.flag()) reader.skipNumbers(4);
  }
}

function readMarking(reader: CopyingReader): number[][] {
  const operations = [];
  for (let code; (code = reader.number(6));)
    operations.push([code, ...Array.from({ length: OPERANDS[code]! }, () => reader.number())]);
  return operations;
}
