// Supplemental enhancement information, by section 7.3.5 of H.265.
import { BitReader } from './bit-reader.js';
import { PREFIX_SEI, typeOf } from './nal-units.js';

export const [RECOVERY_POINT, ALPHA_CHANNEL_INFO] = [6, 165];

/** A reader at the start of the first message of this type. Decoders ignore a damaged SEI unit, and so does this. */
export function findSei(units: readonly Uint8Array[], payloadType: number): BitReader | undefined {
  for (const unit of units) {
    if (typeOf(unit) !== PREFIX_SEI) continue;
    const reader = new BitReader(unit);
    try {
      for (let type = readSum(reader); !reader.isAtEnd; type = readSum(reader)) {
        const size = readSum(reader);
        if (type === payloadType) return reader;
        reader.bits(8 * size);
      }
    } catch {
      continue;
    }
  }
}

function readSum(reader: BitReader): number {
  let [sum, byte] = [0, 255];
  while (byte === 255) sum += byte = reader.bits(8);
  return sum;
}
