import { EncodedPacketSink, type EncodedPacket, type InputVideoTrack } from 'mediabunny';
import { lazy } from '../../base/lazy.js';
import type { StreamFormat, StreamPacket } from '../decode/stream.js';
import { orderReader } from '../h264/order-count.js';
import { splitLayers } from '../h265/alpha-layer.js';
import { isH264, isH265 } from '../h265/packet-units.js';
import { PictureOrder } from '../h265/picture-order.js';
import { isOpenKey, isSkippedLeading, unitsIn } from './random-access.js';
import { scanTrack, type Scan } from './scan.js';

/** Less than any container's unit of time, and more than floating point loses. */
const TICK = 1e-7;
const METADATA = { metadataOnly: true };

/** A format, and the number of the packet from which it holds. */
export interface FormatRun {
  readonly sample: number;
  readonly format: StreamFormat;
}

/** Its `time` and `duration` are in seconds of the track's own time. */
export interface TrackPacket extends StreamPacket {
  readonly time: number;
  readonly duration: number;
}

/** The packets of a file's picture, in the track's own time. */
export class PictureTrack {
  scan!: Scan;
  private readonly packets: EncodedPacketSink;
  private firstKey?: EncodedPacket;
  /** The `sequenceNumber` at which each of `runs` begins. */
  private readonly runStarts: number[] = [];

  private constructor(
    private readonly track: InputVideoTrack,
    readonly runs: readonly FormatRun[],
  ) {
    this.packets = new EncodedPacketSink(track);
  }

  /** Lists its frames, reading about `maxBytes` at most. Those that predict from what was cut off are left out. */
  static async open(
    track: InputVideoTrack,
    runs: readonly FormatRun[],
    name: string,
    maxBytes: number,
  ): Promise<PictureTrack> {
    const picture = new PictureTrack(track, runs);
    const { runStarts } = picture;
    const key = (picture.firstKey = await picture.findFirstKey());
    const earliest = key ? await picture.earliestAfter(key) : Infinity;
    picture.scan = await scanTrack(track, name, maxBytes, ({ sequenceNumber, timestamp }, index) => {
      while (runs[runStarts.length]?.sample === index) runStarts.push(sequenceNumber);
      return timestamp >= earliest && sequenceNumber >= key!.sequenceNumber;
    });
    return picture;
  }

  /** In decode order, from where a decoder must start to give the frame on show at `time`. */
  async *packetsFrom(time: number): AsyncGenerator<TrackPacket, void> {
    const key = await this.keyFor(time);
    let isLeading = true;
    let counting: { format: StreamFormat; order?: PictureOrder } | undefined;
    for (let packet: EncodedPacket | null = key; packet; packet = await this.packets.getNextPacket(packet)) {
      const { data, timestamp, duration, sideData } = packet;
      const format = this.formatOf(packet);
      isLeading &&= packet === key || packet.type !== 'key';
      if (!data.length || (isLeading && isSkippedLeading(data, format.config))) continue;
      const isKey = packet === key || (packet.type === 'key' && (await this.isKey(packet)));
      const times = { time: timestamp, duration, timestamp: timestamp * 1e6 };
      const streams = format.alphaRecord ? splitLayers(data, format.config) : { data, alpha: sideData.alpha };
      if (counting?.format !== format) counting = { format, order: await this.orderFor(format) };
      const order = counting.order?.next(unitsIn(data, format.config));
      yield { ...times, ...streams, type: isKey ? 'key' : 'delta', format, order };
    }
  }

  /** When the frame on show at `time` begins, and when the next does, if there is one. */
  async timesAround(time: number): Promise<[start: number, end: number]> {
    const { packets } = this;
    let [start, end, keys] = [-Infinity, Infinity, 0];
    let packet = await packets.getKeyPacket(time + TICK, METADATA);
    // Frames that are shown before a key frame may follow it.
    for (; packet && keys < 2; packet = await packets.getNextPacket(packet, METADATA)) {
      const { timestamp, type } = packet;
      if (timestamp <= time + TICK) start = Math.max(start, timestamp);
      else {
        if (type === 'key' || (keys && timestamp > end)) keys++;
        end = Math.min(end, timestamp);
      }
    }
    return [start, end];
  }

  private formatOf({ sequenceNumber }: EncodedPacket): StreamFormat {
    const later = this.runStarts.findIndex((start) => start > sequenceNumber);
    return this.runs[Math.max(0, (later < 0 ? this.runStarts.length : later) - 1)]!.format;
  }

  /** A raw stream that was copied into a file has times in decode order, and so seems to have no B-frames. */
  private async orderFor({ config }: StreamFormat): Promise<PictureOrder | undefined> {
    if (this.scan.isReordered) return;
    if (isH264(config)) return new PictureOrder(orderReader(config.description));
    if (!isH265(config)) return;
    const h265 = await lazy('H.265', import('../h265/order-count.js'));
    return new PictureOrder(h265.orderReader(config.description));
  }

  private isOpen(packet: EncodedPacket): boolean {
    return isOpenKey(packet.data, this.formatOf(packet).config);
  }

  /** Some muxers flag every packet as a key. */
  private async isKey(packet: EncodedPacket): Promise<boolean> {
    return this.isOpen(packet) || (await this.track.determinePacketType(packet)) !== 'delta';
  }

  private async findFirstKey(): Promise<EncodedPacket | undefined> {
    const flagged = await this.packets.getFirstKeyPacket();
    for (let key = flagged; key; key = await this.packets.getNextKeyPacket(key))
      if (await this.isKey(key)) return key;
    return flagged ?? undefined;
  }

  /** The time of the first frame that can be decoded from `key`. */
  private async earliestAfter(key: EncodedPacket): Promise<number> {
    if (!this.isOpen(key)) return -Infinity;
    const { config } = this.formatOf(key);
    let earliest = key.timestamp;
    for (let next: EncodedPacket | null = key; !isH264(config);) {
      next = await this.packets.getNextPacket(next);
      if (!next || next.timestamp > key.timestamp) break;
      if (!isSkippedLeading(next.data, config)) earliest = Math.min(earliest, next.timestamp);
    }
    return earliest;
  }

  private async keyFor(time: number): Promise<EncodedPacket> {
    const { isReordered, hasSharedTimes, end } = this.scan;
    let key = await this.keyAt(time + TICK);
    // Times in decode order do not tell which frames an open key packet leads with, nor shared ones which are before it.
    const isInDoubt = hasSharedTimes || (!isReordered && this.isOpen(key));
    // Firefox loses the last frame if H.264 ends just after the recovery point at which it started.
    const isNearEnd = isH264(this.formatOf(key).config) && end - key.timestamp < 1 && this.isOpen(key);
    if (isInDoubt || isNearEnd) key = await this.keyAt(key.timestamp - TICK);
    while (key !== this.firstKey && !(await this.startsAlpha(key)))
      key = await this.keyAt(key.timestamp - TICK);
    return key;
  }

  /** Chromium has only lately begun to start at H.264's recovery points, so there they are the second choice. */
  private async keyAt(time: number): Promise<EncodedPacket> {
    const first = this.firstKey!;
    const verified = await this.packets.getKeyPacket(time, { verifyKeyPackets: true });
    const key = verified ?? (await this.packets.getKeyPacket(time));
    const isLater = key && key.sequenceNumber > first.sequenceNumber && key.timestamp <= time;
    return isLater && (verified || this.isOpen(key)) ? key : first;
  }

  /** An alpha stream may have its key frames elsewhere. */
  private async startsAlpha(key: EncodedPacket): Promise<boolean> {
    const { alpha } = key.sideData;
    return !alpha || (await this.track.determinePacketType(key.clone({ data: alpha }))) !== 'delta';
  }
}
