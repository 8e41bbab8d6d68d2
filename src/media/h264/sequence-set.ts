// Reads and rewrites H.264's sequence parameter set. Every function throws if it is damaged.
import type { Size } from '../../base/geometry.js';
import type { FrameOptions } from '../frames/frame-init.js';
import { BitReader } from '../h265/bit-reader.js';
import { readVui } from '../h265/vui.js';
import { MATRIX_CODES, type Matrix } from '../yuv.js';
import { binary, bytesOf, CopyingReader, escaped, expGolomb } from './bits.js';

/** The profiles whose parameter sets say nothing of chroma format and depth. */
const PLAIN_PROFILES = [66, 77, 88];
const BASELINE = 66;
/** Where the first parameter set lies in an `avcC` record. Its length comes just before. */
const SPS_AT = 8;
const UNSPECIFIED = '00000010';

/** What a sequence parameter set says of its pictures. */
export interface Sequence {
  readonly referenceFrames: number;
  readonly mayReorder: boolean;
  /** 0 for grey, and 3 for 4:4:4. */
  readonly chromaFormat: number;
  readonly frameNumberBits: number;
  readonly orderType: number;
  /** Of a slice's picture order count. 0 unless `orderType` is. */
  readonly orderBits: number;
  readonly hasFields: boolean;
  /** Once cropped. */
  readonly size: Size;
}

/** A parameter set from its third byte on, in pieces of bits. */
interface Pieces extends Sequence {
  /** Up to the video signal type (E.1.1). Video usability information (VUI) is added if there was none. */
  head: string;
  signalType: string;
  /** From there to the bitstream restriction. */
  middle: string;
  /** With the stop bit. */
  restriction: string;
}

/** The first sequence parameter set of an `avcC` record. */
export function spsIn(record: Uint8Array): Uint8Array {
  const end = SPS_AT + ((record[SPS_AT - 2]! << 8) | record[SPS_AT - 1]!);
  if ((record[5]! & 31) !== 1 || end > record.length) throw new RangeError('Expected one parameter set.');
  return record.subarray(SPS_AT, end);
}

/** That, and the record's picture parameter sets. */
export function setsIn(record: Uint8Array): Uint8Array[] {
  const sets = [spsIn(record)];
  let at = SPS_AT + sets[0]!.length;
  for (let count = record[at++]!; count > 0; count--, at += 2 + sets.at(-1)!.length)
    sets.push(record.subarray(at + 2, at + 2 + ((record[at]! << 8) | record[at + 1]!)));
  return sets;
}

/** A copy of an `avcC` record with another parameter set. */
export function withSps(record: Uint8Array, sps: Uint8Array): Uint8Array {
  const rest = record.subarray(SPS_AT + spsIn(record).length);
  return Uint8Array.from([
    ...record.subarray(0, SPS_AT - 2),
    sps.length >> 8,
    sps.length & 255,
    ...sps,
    ...rest,
  ]);
}

export function readSequence(sps: Uint8Array): Sequence {
  return readUpToVui(new BitReader(sps), sps[1]!);
}

/** Its codec as WebCodecs names it, its size, and its colour tags and pixel aspect. */
export function describeSps(sps: Uint8Array): { codec: string; size: Size; presentation: FrameOptions } {
  const reader = new BitReader(sps);
  const { size } = readUpToVui(reader, sps[1]!);
  if (Math.min(...size) < 1) throw new RangeError('A picture has no size.');
  const level = ((sps[1]! << 16) | (sps[2]! << 8) | sps[3]!).toString(16).padStart(6, '0');
  // Its usability information begins as H.265's does.
  return { codec: `avc1.${level}`, size, presentation: reader.flag() ? readVui(reader, size) : {} };
}

/** Its `matrix_coefficients`. */
export function matrixCodeOf(sps: Uint8Array): number {
  return parseInt(split(sps).signalType.slice(22) || UNSPECIFIED, 2);
}

/** A browser that converts frames itself may go by this alone, and a wrong matrix clips colours for good. */
export function withMatrix(sps: Uint8Array, matrix: Matrix): Uint8Array {
  const pieces = split(sps);
  const old = pieces.signalType;
  const code = binary(MATRIX_CODES[matrix], 8);
  const signalType = `1${old.slice(1, 5) || '1010'}1${old.slice(6, 22) || UNSPECIFIED.repeat(2)}${code}`;
  return join(sps, { ...pieces, signalType });
}

/**
 * Says how far frames may be reordered, if the set does not. FFmpeg, and so Chromium, would learn it only by losing
 * a B-frame. Frames that wait for a later one are reference frames, so there are no more than those.
 */
export function withReorderLimit(sps: Uint8Array): Uint8Array {
  const pieces = split(sps);
  if (!pieces.mayReorder || pieces.restriction.startsWith('1')) return sps;
  const { referenceFrames } = pieces;
  const limits = [0, 0, 15, 15, referenceFrames, referenceFrames].map(expGolomb).join('');
  return join(sps, { ...pieces, restriction: `11${limits}1` });
}

function join(sps: Uint8Array, { head, signalType, middle, restriction }: Pieces): Uint8Array {
  return Uint8Array.from([
    ...sps.subarray(0, 2),
    ...escaped(bytesOf(head + signalType + middle + restriction)),
  ]);
}

function split(sps: Uint8Array): Pieces {
  const reader = new CopyingReader(sps);
  const facts = readUpToVui(reader, sps[1]!);
  let head = reader.take();
  if (!reader.flag())
    return { ...facts, head: `${head}100`, signalType: '0', middle: '00000', restriction: '01' };
  // The pixel aspect, and overscan.
  if (reader.flag() && reader.bits(8) === 255) reader.bits(32);
  if (reader.flag()) reader.flag();
  head += reader.take();
  if (reader.flag() && reader.bits(5) & 1) reader.bits(24);
  const signalType = reader.take();
  // The chroma location, timing, and two hypothetical reference decoders.
  if (reader.flag()) reader.skipNumbers(2);
  if (reader.flag()) reader.bits(65);
  if ([skipHrd(reader), skipHrd(reader)].includes(true)) reader.flag();
  reader.flag();
  return { ...facts, head, signalType, middle: reader.take(), restriction: reader.takeRest() };
}

/** Follows E.1.2, and says whether the parameters were there. */
function skipHrd(reader: BitReader): boolean {
  if (!reader.flag()) return false;
  const count = reader.number(31) + 1;
  reader.bits(8);
  for (let each = 0; each < count; each++) {
    reader.skipNumbers(2);
    reader.flag();
  }
  reader.bits(20);
  return true;
}

/** Follows 7.3.2.1.1. */
function readUpToVui(reader: BitReader, profile: number): Sequence {
  reader.bits(16);
  reader.number();
  let chromaFormat = 1;
  if (!PLAIN_PROFILES.includes(profile)) {
    const is444 = (chromaFormat = reader.number()) === 3;
    if (is444) reader.flag();
    reader.skipNumbers(2);
    reader.flag();
    if (reader.flag())
      for (let list = 0; list < (is444 ? 12 : 8); list++)
        if (reader.flag()) skipScalingList(reader, list < 6 ? 16 : 64);
  }
  const frameNumberBits = reader.number(12) + 4;
  const orderType = reader.number();
  const orderBits = orderType ? 0 : reader.number(12) + 4;
  if (orderType === 1) {
    reader.flag();
    reader.skipNumbers(2);
    reader.skipNumbers(reader.number(255));
  }
  const referenceFrames = reader.number(16);
  reader.flag();
  // The size, interlacing and crop.
  const [columns, rows] = [reader.number() + 1, reader.number() + 1];
  const hasFields = !reader.flag();
  if (hasFields) reader.flag();
  reader.flag();
  const [cutX, cutY] = reader.flag()
    ? [reader.number() + reader.number(), reader.number() + reader.number()]
    : [0, 0];
  const size = [
    16 * columns - cutX * (chromaFormat % 3 ? 2 : 1),
    (16 * rows - cutY * (chromaFormat === 1 ? 2 : 1)) * (hasFields ? 2 : 1),
  ] as const;
  const mayReorder = profile !== BASELINE && orderType !== 2;
  return {
    referenceFrames,
    mayReorder,
    chromaFormat,
    frameNumberBits,
    orderType,
    orderBits,
    hasFields,
    size,
  };
}

/** A list ends early where its running value reaches 0. */
function skipScalingList(reader: BitReader, length: number): void {
  for (let value = 8; length-- && value;) {
    const code = reader.number();
    value = (value + (code & 1 ? (code + 1) / 2 : -code / 2)) & 255;
  }
}
