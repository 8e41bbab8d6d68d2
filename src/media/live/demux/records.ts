import { readRecord, splitPacket } from '../../h265/nal-units.js';
import type { VideoCodec } from '../packets.js';
import { uint } from './byte-queue.js';

/** What a container's `avcC` or `hvcC` says. */
export interface CodecRecord {
  readonly codec: VideoCodec;
  /** How many bytes give each unit's length in a packet. */
  readonly lengthBytes: number;
  /** The parameter sets. */
  readonly units: Uint8Array[];
}

/** It throws a `RangeError` at damage. */
export function readCodecRecord(codec: VideoCodec, record: Uint8Array): CodecRecord {
  if (codec === 'hevc') return { codec, ...readRecord(record) };
  const units = [];
  let at = 5;
  for (const mask of [31, 255]) {
    for (let count = (record[at++] ?? 0) & mask; count > 0; count--) {
      const end = at + 2 + uint(record, at, 2);
      units.push(...splitPacket(record.subarray(at, (at = end)), 2));
    }
  }
  return { codec, lengthBytes: (record[4]! & 3) + 1, units };
}
