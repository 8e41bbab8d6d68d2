// What AAC, MP3, Opus and G.711 say of themselves. Every function throws a RangeError at damage.
import type { DemuxerOutput, SoundFormat } from '../packets.js';
import { sameBytes, uint } from './byte-queue.js';

const AAC_RATES = [96000, 88200, 64000, 48000, 44100, 32000, 24000, 22050, 16000, 12000, 11025, 8000, 7350];
/** In kilobits a second, for layer 3 of MPEG-1 and of MPEG-2. */
const MP3_BITRATES = [
  [0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320],
  [0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160],
];
/** In milliseconds, by the configuration in a packet's first byte (RFC 6716, 3.1). */
const opusFrameMs = (config: number): number =>
  config < 12 ? [10, 20, 40, 60][config & 3]! : config < 16 ? 10 << (config & 1) : 2.5 * 2 ** (config & 3);

/** From an `AudioSpecificConfig`. */
export function aacFormat(description: Uint8Array): SoundFormat {
  const bits = uint(description, 0, 2);
  const [sampleRate, layout] = [AAC_RATES[(bits >> 7) & 15], (bits >> 3) & 15];
  if (!sampleRate || description.length < 2) throw new RangeError('An AAC header is damaged.');
  const numberOfChannels = layout === 7 ? 8 : layout || 2;
  return {
    kind: 'aac',
    config: { codec: `mp4a.40.${bits >> 11}`, sampleRate, numberOfChannels, description },
  };
}

/** For one or two channels. A live stream has no start for a decoder to trim. */
export function opusFormat(numberOfChannels: number): SoundFormat {
  const head = [...new TextEncoder().encode('OpusHead'), 1, numberOfChannels, 0, 0, 0x80, 0xbb];
  const description = Uint8Array.of(...head, 0, 0, 0, 0, 0);
  return { kind: 'opus', config: { codec: 'opus', sampleRate: 48000, numberOfChannels, description } };
}

export function g711Format(kind: 'alaw' | 'ulaw', numberOfChannels = 1, sampleRate = 8000): SoundFormat {
  return { kind, config: { codec: kind, sampleRate, numberOfChannels } };
}

/** A frame that begins with a header of its own. `length` counts that too. */
export interface FrameHeader {
  readonly format: SoundFormat;
  readonly start: number;
  readonly length: number;
}

export function readAdtsHeader(bytes: Uint8Array): FrameHeader {
  const [start, length] = [bytes[1]! & 1 ? 7 : 9, (uint(bytes, 3, 3) >> 5) & 0x1fff];
  if ((uint(bytes, 0, 2) & 0xfff6) !== 0xfff0 || length <= start) throw new RangeError('Expected ADTS.');
  const bits = uint(bytes, 2, 2);
  const config = (((bits >> 14) + 1) << 11) | (((bits >> 10) & 15) << 7) | (((bits >> 6) & 7) << 3);
  return { format: aacFormat(Uint8Array.of(config >> 8, config & 255)), start, length };
}

export function readMp3Header(bytes: Uint8Array): FrameHeader {
  const bits = uint(bytes, 0, 4);
  const divisor = [4, NaN, 2, 1][(bits >> 19) & 3]!;
  const sampleRate = [44100, 48000, 32000, NaN][(bits >> 10) & 3]! / divisor;
  const bitrate = MP3_BITRATES[Number(divisor > 1)]![(bits >> 12) & 15]!;
  const length = Math.floor(((divisor > 1 ? 72e3 : 144e3) * bitrate) / sampleRate) + ((bits >> 9) & 1);
  if (((bits >>> 16) & 0xffe6) !== 0xffe2 || !(length > 4)) throw new RangeError('Expected MP3.');
  const numberOfChannels = ((bits >> 6) & 3) === 3 ? 1 : 2;
  return {
    format: { kind: 'mp3', config: { codec: 'mp3', sampleRate, numberOfChannels } },
    start: 0,
    length,
  };
}

function samplesIn(data: Uint8Array, { kind, config }: SoundFormat): number {
  if (kind === 'aac') return 1024;
  if (kind === 'mp3') return config.sampleRate < 32000 ? 576 : 1152;
  if (kind !== 'opus') return data.length / config.numberOfChannels;
  return 48 * opusFrameMs(data[0]! >> 3) * [1, 2, 2, (data[1] ?? 0) & 63][data[0]! & 3]!;
}

/** Gives a track's packets their durations, and one format object for as long as that is right. */
export class SoundPacker {
  private format?: SoundFormat;

  constructor(private readonly output: DemuxerOutput) {}

  /** Returns when the packet ends. */
  send(format: SoundFormat, data: Uint8Array, time: number): number {
    if (!data.length) return time;
    if (!this.format || !isSame(this.format.config, format.config)) this.format = format;
    const duration = samplesIn(data, format) / format.config.sampleRate;
    this.output.sound({ format: this.format, data, time, duration });
    return time + duration;
  }
}

export function isSame(a: SoundFormat['config'], b: SoundFormat['config']): boolean {
  const isAlike = a.codec === b.codec && a.sampleRate === b.sampleRate;
  return isAlike && a.numberOfChannels === b.numberOfChannels && sameBytes(a.description, b.description);
}
