import * as avc from '../../h264/nal-units.js';
import { PREFIX_SEI, typeOf, DELIMITER, VPS } from '../../h265/nal-units.js';
import { splitAnnexB } from '../../h265/packet-units.js';
import type { Demuxer, DemuxerOutput, VideoCodec } from '../packets.js';
import { realTime } from '../real-time.js';
import { ByteQueue, MAX_UNIT_BYTES, tooLarge } from './byte-queue.js';
import { UNIT_KINDS } from './unit-kinds.js';

/** Parameter sets, delimiters and SEI belong to the picture that follows them. */
const LEADS: Record<VideoCodec, (unit: Uint8Array) => boolean> = {
  avc: (unit) => avc.typeOf(unit) >= avc.SEI && avc.typeOf(unit) <= avc.DELIMITER,
  hevc: (unit) => (typeOf(unit) >= VPS && typeOf(unit) <= DELIMITER) || typeOf(unit) === PREFIX_SEI,
};
/** So many bytes of a unit tell whether it begins a picture. */
const HEAD_BYTES = 3;

/** H.264 or H.265 with no container. A picture is whole once the next begins, and has the time of that. */
export class RawDemuxer implements Demuxer {
  private readonly queue = new ByteQueue();
  /** How far the queue has been searched for start codes. */
  private searched = 2;
  private hasSlice = false;

  constructor(
    private readonly codec: VideoCodec,
    private readonly output: DemuxerOutput,
  ) {}

  write(chunk: Uint8Array): void {
    const { queue, codec } = this;
    const { isSlice, headerBytes } = UNIT_KINDS[codec];
    queue.push(chunk);
    for (let { bytes } = queue, one; (one = bytes.indexOf(1, this.searched)) >= 0;) {
      if (one + HEAD_BYTES >= bytes.length) return void (this.searched = one);
      this.searched = one + 1;
      if (bytes[one - 1] || bytes[one - 2]) continue;
      const head = bytes.slice(one + 1, one + 1 + HEAD_BYTES);
      // A picture's first slice has a set bit after its header.
      if (this.hasSlice && (isSlice(head) ? head[headerBytes]! >= 0x80 : LEADS[codec](head))) {
        this.send(one - 2);
        [{ bytes }, this.searched] = [queue, 3];
      }
      this.hasSlice ||= isSlice(head);
    }
    this.searched = Math.max(2, queue.length);
    if (queue.length > MAX_UNIT_BYTES) throw tooLarge('a picture');
  }

  end(): void {
    this.send(this.queue.length);
  }

  private send(length: number): void {
    const units = splitAnnexB(this.queue.take(length));
    this.hasSlice = false;
    this.output.picture({ codec: this.codec, units, decodeTime: realTime(), delay: 0 });
  }
}
