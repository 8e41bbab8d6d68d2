// Adobe's FLV 10.1, with the FourCC headers of Enhanced RTMP and the codec ids that CDNs gave H.265 and Opus before that.
import { splitPacket } from '../../h265/nal-units.js';
import type { Demuxer, DemuxerOutput, SoundFormat, VideoCodec } from '../packets.js';
import { ascii, ByteQueue, orLost, tooLarge, uint } from './byte-queue.js';
import { readCodecRecord, type CodecRecord } from './records.js';
import { aacFormat, g711Format, opusFormat, readMp3Header, SoundPacker } from './sound-formats.js';

const [AUDIO, VIDEO, SCRIPT] = [8, 9, 18];
/** A tag's header, and the length that follows the tag. */
const [HEADER_BYTES, TRAILER_BYTES] = [11, 4];
const MAX_TAG_BYTES = 2 ** 23;
const [SEQUENCE_START, FRAMES, FRAMES_WITH_NO_DELAY] = [0, 1, 3];
const COMMAND_FRAME = 5;
const ENHANCED_AUDIO = 9;

const VIDEO_CODECS = new Map<string | number, VideoCodec>([
  [7, 'avc'],
  [12, 'hevc'],
  ['avc1', 'avc'],
  ['hvc1', 'hevc'],
]);
const SOUND_CODECS = new Map<string | number, SoundFormat['kind']>([
  [2, 'mp3'],
  [7, 'alaw'],
  [8, 'ulaw'],
  [10, 'aac'],
  [13, 'opus'],
  [14, 'mp3'],
  ['mp4a', 'aac'],
  ['.mp3', 'mp3'],
  ['Opus', 'opus'],
]);

/** The file header's word on which tracks there are is not used, since servers get it wrong. */
export class FlvDemuxer implements Demuxer {
  private readonly queue = new ByteQueue();
  private readonly sound: SoundPacker;
  private record?: CodecRecord;
  private soundFormat?: SoundFormat;
  /** Whether the last tag was whole, so that the next header can be believed. */
  private isInStep = true;
  private lastTime = 0;

  constructor(private readonly output: DemuxerOutput) {
    this.sound = new SoundPacker(output);
  }

  write(chunk: Uint8Array): void {
    const { queue } = this;
    queue.push(chunk);
    while (queue.length >= HEADER_BYTES + 2) {
      const { bytes } = queue;
      // A relay may start the file again in the same response.
      if (bytes[0] === 0x46 && ascii(bytes, 0, 4) === 'FLV\x01') queue.skip(9 + TRAILER_BYTES);
      else if (!this.mayBeTag(bytes)) this.resync();
      else if (!this.takeTag(bytes)) return;
    }
  }

  private mayBeTag(bytes: Uint8Array): boolean {
    if (![AUDIO, VIDEO, SCRIPT].includes(bytes[0]!) || uint(bytes, 8, 3)) return false;
    // Waiting for the end of a false tag would hold the stream up.
    return this.isInStep || (uint(bytes, 1, 3) < 2 ** 20 && Math.abs(timeOf(bytes) - this.lastTime) < 60);
  }

  /** Says whether enough had come. */
  private takeTag(bytes: Uint8Array): boolean {
    const length = HEADER_BYTES + uint(bytes, 1, 3);
    if (length > MAX_TAG_BYTES) throw tooLarge('an FLV tag', MAX_TAG_BYTES);
    if (bytes.length < length + TRAILER_BYTES) return false;
    const trailer = uint(bytes, length, TRAILER_BYTES);
    // Some servers leave the header out of that length, or give none.
    if (trailer !== length && !(this.isInStep && [0, length - HEADER_BYTES].includes(trailer))) {
      this.resync();
      return true;
    }
    const tag = this.queue.take(length + TRAILER_BYTES);
    const [body, time] = [tag.subarray(HEADER_BYTES, length), timeOf(tag)];
    this.isInStep = true;
    this.lastTime = time;
    if (body.length < 2) return true;
    if (tag[0] === VIDEO) orLost(this.output, () => this.readVideo(body, time));
    if (tag[0] === AUDIO) orLost({ lost() {} }, () => this.readAudio(body, time));
    return true;
  }

  private resync(): void {
    if (this.isInStep) this.output.lost();
    this.isInStep = false;
    this.queue.skip(1);
  }

  private readVideo(body: Uint8Array, decodeTime: number): void {
    const isEnhanced = body[0]! >= 0x80;
    const [id, type] = isEnhanced ? [ascii(body, 1, 4), body[0]! & 15] : [body[0]! & 15, body[1]!];
    const hasFrames = type === FRAMES || (isEnhanced && type === FRAMES_WITH_NO_DELAY);
    if (((body[0]! >> 4) & 7) === COMMAND_FRAME || (isEnhanced && !hasFrames && type !== SEQUENCE_START))
      return;
    const codec = VIDEO_CODECS.get(id);
    if (!codec) return this.output.unknownCodec('picture', isEnhanced ? String(id) : `FLV codec ${id}`);
    const start = isEnhanced && type === FRAMES ? 8 : 5;
    if (type === SEQUENCE_START) {
      this.record = readCodecRecord(codec, body.subarray(start));
      return this.output.picture({ ...this.record, decodeTime, delay: 0 });
    }
    if (!hasFrames) return;
    const delay = type === FRAMES ? ((uint(body, start - 3, 3) << 8) >> 8) / 1e3 : 0;
    const units = splitPacket(body.subarray(start), this.record?.lengthBytes ?? 4);
    this.output.picture({ codec, units, decodeTime, delay });
  }

  private readAudio(body: Uint8Array, time: number): void {
    const isEnhanced = body[0]! >> 4 === ENHANCED_AUDIO;
    if (isEnhanced && (body[0]! & 15) > FRAMES) return;
    const id = isEnhanced ? ascii(body, 1, 4) : body[0]! >> 4;
    const kind = SOUND_CODECS.get(id);
    if (!kind) return this.output.unknownCodec('sound', isEnhanced ? String(id) : `FLV codec ${id}`);
    const hasType = kind === 'aac' || kind === 'opus';
    const data = body.subarray(isEnhanced ? 5 : hasType ? 2 : 1);
    const type = isEnhanced ? body[0]! & 15 : hasType ? body[1] : FRAMES;
    if (type === SEQUENCE_START) {
      if (kind === 'aac') this.soundFormat = aacFormat(data);
      if (kind === 'opus') this.soundFormat = opusFormat(data[9] === 1 ? 1 : 2);
      return;
    }
    if (kind === 'mp3') this.soundFormat = readMp3Header(data).format;
    if (kind === 'alaw' || kind === 'ulaw') this.soundFormat = g711Format(kind, 1 + (body[0]! & 1));
    if (kind === 'opus' && this.soundFormat?.kind !== kind) this.soundFormat = opusFormat(2);
    if (this.soundFormat?.kind === kind) this.sound.send(this.soundFormat, data, time);
  }
}

/** Its top byte comes last. */
function timeOf(tag: Uint8Array): number {
  return (tag[7]! * 2 ** 24 + uint(tag, 4, 3)) / 1e3;
}
