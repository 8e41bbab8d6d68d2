import { FramepipeError } from '../../../base/errors.js';
import { describeStream, type StreamFormat } from '../../decode/stream.js';
import { UNTAGGED, withTags } from '../../frames/color-tags.js';
import type { ColorSpace } from '../../frames/frame-init.js';
import { toAnnexB } from '../../h265/nal-units.js';
import { PictureOrder } from '../../h265/picture-order.js';
import { RECOVERY_POINT } from '../../h265/sei.js';
import type {
  DemuxerOutput,
  PicturePacket,
  PictureUnits,
  SoundPacket,
  Track,
  VideoCodec,
} from '../packets.js';
import { orLost, sameBytes } from './byte-queue.js';
import { readSei, USER_DATA, type SeiMessage } from './sei.js';
import { isSame } from './sound-formats.js';
import { Timeline } from './timeline.js';
import { UNIT_KINDS, type SequenceFacts } from './unit-kinds.js';

const MAX_SET_BYTES = 2 ** 12;
/** In seconds. No encoder holds a picture back for longer. */
const MAX_DELAY = 10;

/** Where packets go. Their times run on, whatever the stream's own did. */
export interface PacketOutput {
  picture(packet: PicturePacket): void;
  sound(packet: SoundPacket): void;
  bundle?(track: Track, seconds: number): void;
  sei?(message: SeiMessage): void;
  /** Something is wrong that need not stop the picture. */
  warn(error: FramepipeError): void;
}

interface PacketizerOptions {
  /** Replaces the stream's own tags. */
  readonly colorSpace?: ColorSpace;
  /** Gives the real time in seconds, if the stream is live. */
  readonly now?: () => number;
}

/** Turns what any demuxer gives into packets that a decoder can take: each picture follows on from a key picture. */
export class Packetizer implements DemuxerOutput {
  private readonly timeline = new Timeline();
  private readonly sets = new Map<number, Uint8Array>();
  private codec?: VideoCodec;
  private format?: StreamFormat;
  private soundFormat?: SoundPacket['format'];
  /** The time of the key picture at which decoding can start. Unset while there is none. */
  private joinedAt?: number;
  /** Set where times may be in decode order, as a raw stream's are. */
  private order?: PictureOrder;
  private refusedSound?: string;

  constructor(
    private readonly output: PacketOutput,
    private readonly options: PacketizerOptions = {},
  ) {}

  picture(picture: PictureUnits): void {
    const { codec, units } = picture;
    const kinds = UNIT_KINDS[codec];
    if (codec !== this.codec) this.forget(codec);
    for (const unit of units) orLost(this, () => this.remember(unit));
    const slices = units.filter(kinds.isSlice);
    if (!slices.length) return;
    const decodeTime = this.timeline.place('picture', picture.decodeTime, this.options.now?.());
    const time = decodeTime + (Math.abs(picture.delay) < MAX_DELAY ? picture.delay : 0);
    const seiUnits = units.filter(kinds.isSei);
    const messages = seiUnits.flatMap((unit) => readSei(unit.subarray(kinds.headerBytes)));
    // Broadcast H.264 may have no IDR picture, and mark where to start instead.
    const isRecovery = codec === 'avc' && messages.some(({ type }) => type === RECOVERY_POINT);
    const isKey = kinds.isKeySlice(slices[0]!) || isRecovery;
    const { format } = this;
    const isDiscontinuous = this.joinedAt === undefined;
    if (isKey && format) this.joinedAt ??= time;
    // Pictures that are shown before the first key picture lean on some that never came.
    if (format && time >= (this.joinedAt ?? Infinity)) {
      const sets = isKey ? [...this.sets].sort(([a], [b]) => a - b).map(([, unit]) => unit) : [];
      const before = seiUnits.filter((unit) => units.indexOf(unit) < units.indexOf(slices[0]!));
      const kept = [...sets, ...before, ...slices];
      if (isDiscontinuous) this.order = picture.delay ? undefined : new PictureOrder(kinds.orderReader());
      const [data, order] = [toAnnexB(kept), this.order?.next(kept)];
      const timestamp = Math.round(time * 1e6);
      const type = isKey ? 'key' : 'delta';
      this.output.picture({ format, data, type, time, decodeTime, timestamp, order, isDiscontinuous });
    }
    for (const message of messages)
      if (USER_DATA.includes(message.type)) this.output.sei?.({ ...message, time });
  }

  sound(packet: SoundPacket): void {
    // Each connection makes formats of its own.
    if (!this.soundFormat || !isSame(this.soundFormat.config, packet.format.config))
      this.soundFormat = packet.format;
    const time = this.timeline.place('sound', packet.time, this.options.now?.());
    this.output.sound({ ...packet, format: this.soundFormat, time });
  }

  bundle(track: Track, seconds: number): void {
    this.output.bundle?.(track, seconds);
  }

  lost(): void {
    this.joinedAt = undefined;
  }

  unknownCodec(track: Track, name: string): void {
    if (track === 'picture')
      throw new FramepipeError(
        'UNSUPPORTED',
        `The stream's video is ${name}. Set its encoder to H.264 or H.265.`,
      );
    if (this.refusedSound) return;
    const message = `The stream's sound is ${(this.refusedSound = name)}. Set its encoder to AAC, MP3, Opus or G.711.`;
    this.output.warn(new FramepipeError('UNSUPPORTED', message));
  }

  private forget(codec: VideoCodec): void {
    this.codec = codec;
    this.format = undefined;
    this.sets.clear();
    this.lost();
  }

  private remember(unit: Uint8Array): void {
    const kinds = UNIT_KINDS[this.codec!];
    const number = unit.length < MAX_SET_BYTES ? kinds.setNumber(unit) : undefined;
    if (number === undefined || sameBytes(unit, this.sets.get(number))) return;
    const sequence = kinds.describe(unit);
    this.sets.set(number, unit.slice());
    if (!sequence) return;
    this.format = this.formatOf(sequence);
    this.lost();
  }

  private formatOf({ codec, size, presentation }: SequenceFacts): StreamFormat {
    const tags = withTags(UNTAGGED, presentation.colorSpace);
    return describeStream({
      config: { codec, codedWidth: size[0], codedHeight: size[1], optimizeForLatency: true },
      tags,
      presentation: { ...presentation, colorSpace: withTags(tags, this.options.colorSpace) },
    });
  }
}
