import { splitAnnexB } from '../../h265/packet-units.js';
import { boxesOf } from '../../mp4/boxes.js';
import { PacketMender } from '../../webcodecs/mend.js';
import { ByteQueue } from '../demux/byte-queue.js';
import { readTracks, type Mp4Track } from '../demux/mp4-tracks.js';
import type { PicturePacket } from '../packets.js';
import { writeMovie } from './write-movie.js';

/** A sample's flags: it depends on no other, or it does and is no place to start. */
const [KEY, DELTA] = [0x02000000, 0x01010000];
const BASE_IS_MOOF = 0x020000;
/** Version 1, with a data offset and each sample's duration, size, flags and delay. */
const RUN_FIELDS = 0x01000f01;
const MOOF_BYTES = 104;

/** Wraps each picture as a fragment of MP4, for Media Source. The muxer would wait for a whole group of them. */
export class FragmentWriter {
  private count = 0;

  private constructor(
    readonly header: Uint8Array<ArrayBuffer>,
    private readonly track: Mp4Track,
    private readonly mender: PacketMender,
    /** The stream's time that is 0 in the fragments. */
    readonly origin: number,
  ) {}

  static async open(key: PicturePacket): Promise<FragmentWriter> {
    // An element goes by the parameter sets' colour tags, and browsers guess missing ones differently.
    const mender = (): PacketMender => new PacketMender(key.format.config);
    const { buffer } = await writeMovie(
      { pictures: [{ ...key, data: mender().mend(key)! }], sounds: [] },
      'fragmented',
    );
    const moov = [...boxesOf(new Uint8Array(buffer))].find(({ type }) => type === 'moov')!;
    const origin = Math.min(key.decodeTime, key.time);
    return new FragmentWriter(new Uint8Array(buffer, 0, moov.end), readTracks(moov)[0]!, mender(), origin);
  }

  /** In pieces, for `join`. */
  fragmentOf(packet: PicturePacket, following: PicturePacket | undefined): Uint8Array[] {
    const ticks = (time: number): number => Math.round((time - this.origin) * this.track.timescale);
    const data = this.mender.mend(packet);
    if (!data) return [];
    const units = splitAnnexB(data);
    const size = units.reduce((sum, unit) => sum + 4 + unit.length, 0);
    const start = ticks(packet.decodeTime);
    const duration = ticks(following?.decodeTime ?? packet.decodeTime + 0.04) - start;
    const sample = [duration, size, packet.type === 'key' ? KEY : DELTA, ticks(packet.time) - start];
    return [
      words(MOOF_BYTES, 'moof', 16, 'mfhd', 0, ++this.count),
      words(MOOF_BYTES - 24, 'traf', 16, 'tfhd', BASE_IS_MOOF, this.track.id),
      words(20, 'tfdt', 0x01000000, start / 2 ** 32, start),
      words(36, 'trun', RUN_FIELDS, 1, MOOF_BYTES + 8, ...sample),
      words(8 + size, 'mdat'),
      ...units.flatMap((unit) => [words(unit.length), unit]),
    ];
  }

  join(fragments: Uint8Array[][]): Uint8Array<ArrayBuffer> {
    const queue = new ByteQueue();
    for (const piece of fragments.flat()) queue.push(piece);
    return queue.take();
  }
}

/** Four bytes for each. */
function words(...values: (number | string)[]): Uint8Array {
  const bytes = new Uint8Array(4 * values.length);
  const view = new DataView(bytes.buffer);
  values.forEach((value, index) => {
    if (typeof value === 'number') view.setUint32(4 * index, value);
    else bytes.set(new TextEncoder().encode(value), 4 * index);
  });
  return bytes;
}
