// ISO/IEC 13818-1. The first programme's first picture and sound are read.
import { splitAnnexB } from '../../h265/packet-units.js';
import type { Demuxer, DemuxerOutput, SoundFormat, Track, VideoCodec } from '../packets.js';
import { ascii, ByteQueue, MAX_UNIT_BYTES, orLost, tooLarge, uint } from './byte-queue.js';
import { g711Format, opusFormat, readAdtsHeader, readMp3Header, SoundPacker } from './sound-formats.js';
import { beginsTs, TS_PACKET_BYTES, TS_SYNC } from './sniff.js';

type Kind = VideoCodec | SoundFormat['kind'];

/** By stream type. G.711's are those that cameras use. */
const KINDS: Partial<Record<number, Kind>> = {
  0x03: 'mp3',
  0x04: 'mp3',
  0x0f: 'aac',
  0x1b: 'avc',
  0x24: 'hevc',
  0x90: 'alaw',
  0x91: 'ulaw',
};
const UNKNOWN: Partial<Record<number, [Track, string]>> = {
  0x01: ['picture', 'MPEG-1'],
  0x02: ['picture', 'MPEG-2'],
  0x10: ['picture', 'MPEG-4 Part 2'],
  0x33: ['picture', 'H.266'],
  0x11: ['sound', 'AAC in LATM'],
  0x81: ['sound', 'AC-3'],
  0x87: ['sound', 'E-AC-3'],
};
const PRIVATE_DATA = 0x06;
const [CLOCK_RATE, CLOCK_PERIOD] = [90_000, 2 ** 33];

/** The packets of one id, joined. */
interface Channel {
  readonly kind: Kind | 'table';
  readonly queue: ByteQueue;
  counter?: number;
  /** Whether `queue` holds a unit from its start. */
  isOpen: boolean;
}

const channelFor = (kind: Channel['kind']): Channel => ({ kind, queue: new ByteQueue(), isOpen: false });
const trackOf = (kind: Channel['kind']): Track => (kind === 'avc' || kind === 'hevc' ? 'picture' : 'sound');

export class TsDemuxer implements Demuxer {
  private readonly queue = new ByteQueue();
  private readonly channels = new Map([[0, channelFor('table')]]);
  private readonly sound: SoundPacker;
  /** The start of a frame that ends in the next unit. */
  private readonly soundBytes = new ByteQueue();
  private soundTime = 0;
  private pictureTime = 0;
  private isInStep = false;

  constructor(private readonly output: DemuxerOutput) {
    this.sound = new SoundPacker(output);
  }

  write(chunk: Uint8Array): void {
    const { queue } = this;
    queue.push(chunk);
    while (queue.length >= (this.isInStep ? 1 : 3) * TS_PACKET_BYTES) {
      const { bytes } = queue;
      // A packet that lost some of its bytes is known by where the next one begins.
      const isWhole = bytes[0] === TS_SYNC && (bytes[TS_PACKET_BYTES] ?? TS_SYNC) === TS_SYNC;
      if (this.isInStep && !isWhole) for (const channel of this.channels.values()) this.abandon(channel);
      this.isInStep = this.isInStep ? isWhole : beginsTs(bytes, 0, 3);
      if (this.isInStep) this.readPacket(bytes.subarray(0, TS_PACKET_BYTES));
      queue.skip(this.isInStep ? TS_PACKET_BYTES : 1);
    }
  }

  end(): void {
    // A connection may be cut anywhere, and a picture does not say how long it is.
    if (!this.queue.length) for (const channel of this.channels.values()) this.finish(channel);
  }

  private readPacket(packet: Uint8Array): void {
    const channel = this.channels.get(uint(packet, 1, 2) & 0x1fff);
    const [flags, counter] = [packet[3]!, packet[3]! & 15];
    if (!channel || !(flags & 0x10)) return;
    const start = flags & 0x20 ? 5 + packet[4]! : 4;
    const isDiscontinuous = start > 5 && packet[5]! & 0x80;
    const isNext = isDiscontinuous || counter === ((channel.counter ?? counter - 1) + 1) % 16;
    if (!isNext || packet[1]! & 0x80) this.abandon(channel);
    channel.counter = counter;
    if (packet[1]! & 0x40) {
      this.finish(channel);
      channel.isOpen = true;
    }
    if (!channel.isOpen) return;
    const { queue } = channel;
    if (queue.length > MAX_UNIT_BYTES) throw tooLarge('an MPEG-TS unit');
    queue.push(packet.subarray(start));
    if (queue.length >= lengthOf(channel)) this.finish(channel);
  }

  private abandon(channel: Channel): void {
    channel.queue.skip(channel.queue.length);
    channel.isOpen = false;
    if (trackOf(channel.kind) === 'picture') this.output.lost();
    else if (channel.kind !== 'table') this.soundBytes.skip(this.soundBytes.length);
  }

  private finish(channel: Channel): void {
    if (!channel.isOpen) return;
    const [length, bytes] = [lengthOf(channel), channel.queue.take()];
    channel.isOpen = false;
    orLost({ lost: () => this.abandon(channel) }, () => {
      if (length > bytes.length && length < Infinity) throw new RangeError('A unit is cut short.');
      if (channel.kind === 'table') this.readTable(bytes.subarray(1 + bytes[0]!, length - 4));
      else this.readUnit(channel.kind, bytes.subarray(0, length));
    });
  }

  private readTable(table: Uint8Array): void {
    if (table[0] === 2) return this.readStreams(table);
    if (table[0] !== 0) return;
    // Programme 0 stands for the network's table.
    const id = uint(table, uint(table, 8, 2) ? 10 : 14, 2) & 0x1fff;
    if (this.channels.get(id)?.kind === 'table') return;
    for (const other of this.channels.keys()) if (other) this.channels.delete(other);
    this.channels.set(id, channelFor('table'));
  }

  private readStreams(table: Uint8Array): void {
    const chosen = new Map<Track, { id: number; kind: Kind }>();
    const unknown: [Track, string][] = [];
    for (let at = 12 + (uint(table, 10, 2) & 0xfff), end; at + 5 <= table.length; at = end) {
      end = at + 5 + (uint(table, at + 3, 2) & 0xfff);
      const type = table[at]!;
      const isOpus = type === PRIVATE_DATA && ascii(table, at + 5, end - at - 5).includes('\x05\x04Opus');
      const kind = isOpus ? 'opus' : KINDS[type];
      if (UNKNOWN[type]) unknown.push(UNKNOWN[type]);
      if (kind && !chosen.has(trackOf(kind)))
        chosen.set(trackOf(kind), { id: uint(table, at + 1, 2) & 0x1fff, kind });
    }
    for (const [id, { kind }] of this.channels) {
      const wanted = chosen.get(trackOf(kind));
      if (kind !== 'table' && (wanted?.id !== id || wanted.kind !== kind)) this.channels.delete(id);
    }
    for (const { id, kind } of chosen.values())
      if (!this.channels.has(id)) this.channels.set(id, channelFor(kind));
    for (const [track, name] of unknown) if (!chosen.has(track)) this.output.unknownCodec(track, name);
  }

  private readUnit(kind: Kind, unit: Uint8Array): void {
    if (uint(unit, 0, 3) !== 1) throw new RangeError('Expected a PES packet.');
    const data = unit.subarray(9 + unit[8]!);
    const stamps = unit[7]! >> 6;
    const shownAt = stamps & 2 ? stampAt(unit, 9) : undefined;
    if (kind !== 'avc' && kind !== 'hevc') return this.readSound(kind, data, shownAt);
    const decodedAt = stamps === 3 ? stampAt(unit, 14) : shownAt;
    // The clock may wrap between the two.
    const delay = ((shownAt! - decodedAt! + 1.5 * CLOCK_PERIOD) % CLOCK_PERIOD) - CLOCK_PERIOD / 2 || 0;
    if (decodedAt !== undefined) this.pictureTime = decodedAt / CLOCK_RATE;
    const units = splitAnnexB(data);
    this.output.picture({ codec: kind, units, decodeTime: this.pictureTime, delay: delay / CLOCK_RATE });
  }

  private readSound(kind: SoundFormat['kind'], data: Uint8Array, stamp: number | undefined): void {
    const { soundBytes } = this;
    const start = stamp === undefined ? this.soundTime : stamp / CLOCK_RATE;
    // The timestamp is that of the first frame that begins here.
    let isLeftOver = soundBytes.length > 0;
    if (!isLeftOver) this.soundTime = start;
    soundBytes.push(data);
    while (soundBytes.length >= 4) {
      const header = readFrameHeader(kind, soundBytes.bytes);
      if (!header || header.length > soundBytes.length) break;
      const frame = soundBytes.take(header.length).subarray(header.start);
      const end = this.sound.send(header.format, frame, this.soundTime);
      this.soundTime = isLeftOver && stamp !== undefined ? start : end;
      isLeftOver = false;
    }
    this.output.bundle('sound', this.soundTime - start);
  }
}

/** `Infinity` until it is known, which for a picture may be never. */
function lengthOf({ kind, queue: { bytes } }: Channel): number {
  if (bytes.length < 6) return Infinity;
  if (kind === 'table') return bytes[0]! + 4 + (uint(bytes, bytes[0]! + 2, 2) & 0xfff);
  return 6 + (uint(bytes, 4, 2) || Infinity);
}

function stampAt(bytes: Uint8Array, at: number): number {
  return (
    ((bytes[at]! >> 1) & 7) * 2 ** 30 +
    (uint(bytes, at + 1, 2) >> 1) * 2 ** 15 +
    (uint(bytes, at + 3, 2) >> 1)
  );
}

function readFrameHeader(
  kind: SoundFormat['kind'],
  bytes: Uint8Array,
): ReturnType<typeof readAdtsHeader> | undefined {
  if (kind === 'aac') return bytes.length < 7 ? undefined : readAdtsHeader(bytes);
  if (kind === 'mp3') return readMp3Header(bytes);
  if (kind !== 'opus') return { format: g711Format(kind), start: 0, length: bytes.length };
  // Opus has a control header: flags, a length in bytes that add up, and what the flags promise.
  if (uint(bytes, 0, 2) >> 5 !== 0x3ff) throw new RangeError('Expected Opus.');
  let [start, length] = [2, 0];
  do length += bytes[start] ?? 0;
  while (bytes[start++] === 255);
  start += (bytes[1]! & 16 ? 2 : 0) + (bytes[1]! & 8 ? 2 : 0);
  if (bytes[1]! & 4) start += 1 + (bytes[start] ?? 0);
  // A stereo decoder takes mono packets too.
  return { format: opusFormat(2), start, length: start + length };
}
