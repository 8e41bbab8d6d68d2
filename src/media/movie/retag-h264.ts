import type { EncodedPacket, InputVideoTrack, VideoSampleSink } from 'mediabunny';
import type { Matrix } from '../yuv.js';
import { toBytes } from '../frames/planes.js';
import { BitReader } from '../h265/bit-reader.js';
import { splitPacket } from '../h265/nal-units.js';
import { intercept } from './decoder-repairs.js';

/** From table E-5 of H.264. */
const MATRIX_CODES = { rgb: 0, bt709: 1, bt470bg: 5, smpte170m: 6, 'bt2020-ncl': 9 };
const SPS = 7;
/** The profiles whose parameter sets say nothing of chroma format and depth. */
const PLAIN_PROFILES = [66, 77, 88];
/** Where the first parameter set lies in an `avcC` record. Its length comes just before. */
const SPS_AT = 8;

/**
 * Writes `matrix` into the parameter sets that a sink's H.264 decoders are given, and says whether it could.
 * A browser that converts frames itself goes by that alone, and a wrong matrix clips colours for good.
 */
export async function retagH264(
  track: InputVideoTrack,
  sink: VideoSampleSink,
  matrix: Matrix,
): Promise<boolean> {
  const config = await track.getDecoderConfig();
  if (!config?.description || (await track.getCodec()) !== 'avc') return false;
  const record = toBytes(config.description, "The track's H.264 record");
  try {
    config.description = withMatrix(record, matrix);
  } catch {
    // Whether the header is damaged is for the decoder to say.
    return false;
  }
  config.colorSpace = { ...config.colorSpace, matrix: matrix as VideoMatrixCoefficients };
  intercept(sink, (packet) => retagPacket(packet, (record[4]! & 3) + 1, matrix));
  return true;
}

/** A key frame may bring a parameter set of its own, which replaces the record's. */
function retagPacket(packet: EncodedPacket, lengthBytes: number, matrix: Matrix): EncodedPacket {
  const isSps = (unit: Uint8Array): boolean => (unit[0]! & 31) === SPS;
  try {
    const old = packet.type === 'key' ? splitPacket(packet.data, lengthBytes) : [];
    if (!old.some(isSps)) return packet;
    const units = old.map((unit) => (isSps(unit) ? retagSps(unit, matrix) : unit));
    const data = new Uint8Array(units.reduce((sum, unit) => sum + lengthBytes + unit.length, 0));
    let at = 0;
    for (const unit of units) {
      for (let byte = lengthBytes; byte--;) data[at++] = unit.length >>> (8 * byte);
      data.set(unit, at);
      at += unit.length;
    }
    return packet.clone({ data });
  } catch {
    return packet;
  }
}

function retagSps(unit: Uint8Array, matrix: Matrix): Uint8Array {
  return Uint8Array.from([...unit.subarray(0, 2), ...escaped(retagged(unit, MATRIX_CODES[matrix]))]);
}

/** A copy of an `avcC` record that names this matrix. It throws if the record is damaged or unusual. */
export function withMatrix(record: Uint8Array, matrix: Matrix): Uint8Array {
  const end = SPS_AT + ((record[SPS_AT - 2]! << 8) | record[SPS_AT - 1]!);
  if ((record[5]! & 31) !== 1 || end > record.length) throw new RangeError('Expected one parameter set.');
  const sps = retagSps(record.subarray(SPS_AT, end), matrix);
  const length = [sps.length >> 8, sps.length & 255];
  return Uint8Array.from([...record.subarray(0, SPS_AT - 2), ...length, ...sps, ...record.subarray(end)]);
}

/** Keeps what it reads, as a text of ones and zeros. */
class CopyingReader extends BitReader {
  private copied = '';

  override flag(): boolean {
    const flag = super.flag();
    this.copied += Number(flag);
    return flag;
  }

  /** The bits read since the last call. */
  take(): string {
    const { copied } = this;
    this.copied = '';
    return copied;
  }

  takeRest(): string {
    while (!this.isAtEnd) this.flag();
    return this.take().replace(/0+$/, '');
  }
}

/** The bits of a parameter set from its third byte on, with the matrix in its video signal type (E.1.1). */
function retagged(unit: Uint8Array, code: number): string {
  const reader = new CopyingReader(unit);
  const binary = (byte: number): string => byte.toString(2).padStart(8, '0');
  const signalType = (formatAndRange = '1010', primariesAndTransfer = binary(2).repeat(2)): string =>
    `1${formatAndRange}1${primariesAndTransfer}${binary(code)}`;

  skipToUsability(reader, unit[1]!);
  let before = reader.take();
  if (!reader.flag()) return `${before}100${signalType()}000000${reader.takeRest().slice(1)}`;
  // The pixel aspect, and overscan.
  if (reader.flag() && reader.bits(8) === 255) reader.bits(32);
  if (reader.flag()) reader.flag();
  before += reader.take();
  if (reader.flag() && reader.bits(5) & 1) reader.bits(24);
  const old = reader.take();
  return before + signalType(old.slice(1, 5) || undefined, old.slice(6, 22) || undefined) + reader.takeRest();
}

/** Follows 7.3.2.1.1. */
function skipToUsability(reader: BitReader, profile: number): void {
  reader.bits(16);
  reader.number();
  if (!PLAIN_PROFILES.includes(profile)) {
    const is444 = reader.number() === 3;
    if (is444) reader.flag();
    reader.skipNumbers(2);
    reader.flag();
    if (reader.flag())
      for (let list = 0; list < (is444 ? 12 : 8); list++)
        if (reader.flag()) skipScalingList(reader, list < 6 ? 16 : 64);
  }
  reader.number();
  const orderType = reader.number();
  if (orderType === 0) reader.number();
  if (orderType === 1) {
    reader.flag();
    reader.skipNumbers(2);
    reader.skipNumbers(reader.number(255));
  }
  reader.number();
  reader.flag();
  // The size, interlacing and crop.
  reader.skipNumbers(2);
  if (!reader.flag()) reader.flag();
  reader.flag();
  if (reader.flag()) reader.skipNumbers(4);
}

/** A list ends early where its running value reaches 0. */
function skipScalingList(reader: BitReader, length: number): void {
  for (let value = 8; length-- && value;) {
    const code = reader.number();
    value = (value + (code & 1 ? (code + 1) / 2 : -code / 2)) & 255;
  }
}

/** Bytes, with a 3 wherever they would otherwise look like a start code. */
function escaped(bits: string): number[] {
  const bytes: number[] = [];
  for (const group of bits.match(/.{1,8}/g)!) {
    const byte = parseInt(group.padEnd(8, '0'), 2);
    if (byte <= 3 && bytes.at(-1) === 0 && bytes.at(-2) === 0) bytes.push(3);
    bytes.push(byte);
  }
  return bytes;
}
