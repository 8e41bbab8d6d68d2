import { viewOf } from '../../media/binary.js';
import { boxesOf, childrenOf, descendant, type Box } from '../../media/mp4/boxes.js';

/** The fields of a full box with a count. */
const LIST_FIELDS = 8;
/** They are walked again for each part that comes. */
const MAX_BOXES_BEFORE = 100;

/** Where each track's chunks lie in the file, as 32-bit numbers that can be changed. A track with 64-bit ones has none. */
export function chunkOffsetsOf(moov: Box): (DataView | undefined)[] {
  return childrenOf(moov)
    .filter(({ type }) => type === 'trak')
    .map((track) => descendant(track, 'mdia/minf/stbl/stco'))
    .map((list) => list && viewOf(list.body.subarray(LIST_FIELDS)));
}

/**
 * From the start of an MP4: where its samples end, if its index comes before them and they lie in one box. For any
 * other file it is 0, and it is nothing while too little has come to tell.
 */
export function playableLengthOf(start: Uint8Array): number | undefined {
  let moov: Box | undefined;
  let count = 0;
  for (const box of boxesOf(start, 0, Infinity)) {
    if (++count > MAX_BOXES_BEFORE) return 0;
    if (box.type === 'moov') moov = box;
    if (box.type !== 'mdat') continue;
    const holds = (offsets: DataView | undefined): boolean => {
      if (!offsets) return false;
      for (let at = 0; at + 4 <= offsets.byteLength; at += 4)
        if (offsets.getUint32(at) >= box.end) return false;
      return true;
    };
    return moov && !descendant(moov, 'mvex') && box.end < Infinity && chunkOffsetsOf(moov).every(holds)
      ? box.end
      : 0;
  }
}
