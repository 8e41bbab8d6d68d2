import type { OrderReader } from '../h265/picture-order.js';
import { readerOf } from './bits.js';
import { IDR_SLICE, isSlice, SPS, typeOf } from './nal-units.js';
import { readSequence, spsIn, type Sequence } from './sequence-set.js';
import { isReference } from './slice-header.js';

const B = 1;
/** More than a slice header takes up to its count. */
const HEAD_BYTES = 32;

/** By 7.3.3 and 8.2.1.1 of H.264. `record` is the container's `avcC`. */
export function orderReader(record?: Uint8Array): OrderReader {
  let sequence: Sequence | undefined;
  return (units) => {
    const set = units.find((unit) => typeOf(unit) === SPS) ?? (!sequence && record && spsIn(record));
    if (set) sequence = readSequence(set);
    const slice = units.find(isSlice);
    if (!slice || !sequence?.mayReorder || !sequence.orderBits) return;
    const reader = readerOf(slice, HEAD_BYTES);
    const startsAfresh = typeOf(slice) === IDR_SLICE;
    reader.number();
    const mayGoBack = reader.number() % 5 === B;
    reader.number();
    reader.bits(sequence.frameNumberBits);
    if (sequence.hasFields && reader.flag()) reader.flag();
    if (startsAfresh) reader.number();
    const lowBits = reader.bits(sequence.orderBits);
    return { lowBits, cycle: 2 ** sequence.orderBits, isAnchor: isReference(slice), startsAfresh, mayGoBack };
  };
}
