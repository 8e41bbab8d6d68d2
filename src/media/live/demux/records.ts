import { setsIn } from '../../h264/sequence-set.js';
import { readRecord } from '../../h265/nal-units.js';
import type { VideoCodec } from '../packets.js';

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
  // With none in the record, they come with the pictures.
  const units = record[5]! & 31 ? setsIn(record) : [];
  return { codec, lengthBytes: (record[4]! & 3) + 1, units };
}
