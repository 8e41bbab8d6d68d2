import { FramepipeError } from '../../../base/errors.js';
import { ascii, uint } from './byte-queue.js';

/** A live stream's container. `h264` and `h265` have none. */
export type LiveFormat = 'flv' | 'mpegts' | 'fmp4' | 'hls' | 'h264' | 'h265';

export const [TS_SYNC, TS_PACKET_BYTES] = [0x47, 188];
/** How many of the newest bytes `formatWithin` must see again with the next ones. */
export const SNIFF_OVERLAP = 5 * TS_PACKET_BYTES;
/** How many bytes `formatAtStart` needs. */
export const START_BYTES = 12;
const H264_PROFILES = [66, 77, 88, 100, 110, 122, 244];

export function recordingError(what: string): FramepipeError {
  return new FramepipeError('UNSUPPORTED', `This is ${what}, not a live stream. Open it with Movie.open.`);
}

export function liveError(): FramepipeError {
  return new FramepipeError(
    'UNSUPPORTED',
    'This is a live stream, not a movie. Open it with LiveStream.open.',
  );
}

export function unknownFormatError(what = 'is in no known format'): FramepipeError {
  const remedy = 'Have the server send FLV, MPEG-TS, fragmented MP4, HLS, or raw H.264 or H.265.';
  return new FramepipeError('UNSUPPORTED', `The stream ${what}. ${remedy}`);
}

export function beginsTs(bytes: Uint8Array, at: number, packets: number): boolean {
  for (let count = 0; count < packets; count++)
    if (bytes[at + count * TS_PACKET_BYTES] !== TS_SYNC) return false;
  return true;
}

const textOf = (bytes: Uint8Array): string => new TextDecoder().decode(bytes.subarray(0, 256)).trimStart();

/** By a signature in the first bytes. */
export function formatAtStart(bytes: Uint8Array): LiveFormat | undefined {
  if (ascii(bytes, 0, 4) === 'FLV\x01') return 'flv';
  if (/^(ftyp|moov)$/.test(ascii(bytes, 4, 4))) return 'fmp4';
  if (textOf(bytes).startsWith('#EXTM3U')) return 'hls';
  return beginsTs(bytes, 0, 3) ? 'mpegts' : rawFormatAt(bytes, bytes[2] ? 0 : 1);
}

/** Throws for what is often given by mistake. */
export function refuseOthers(bytes: Uint8Array): void {
  const text = textOf(bytes);
  if (/<MPD\b/.test(text)) throw unknownFormatError('is DASH');
  if (/^(<[!?a-z][ -~\s]{8}|\{\s*"[ -~\s]{6})/i.test(text)) {
    const problem = `The server sent ${text[0] === '<' ? 'a web page' : 'JSON'} and not a stream.`;
    throw new FramepipeError('LOAD_FAILED', `${problem} Check the address, and whether it needs a login.`);
  }
  if (uint(bytes, 0, 4) === 0x1a45dfa3) throw recordingError('a WebM or Matroska file');
  if (uint(bytes, 0, 4) === 0x1ba) throw unknownFormatError('is an MPEG programme stream');
  if (/^(moof|styp)$/.test(ascii(bytes, 4, 4))) {
    const message =
      'The stream is fragmented MP4 with no header. Have the server send its init segment first.';
    throw new FramepipeError('DECODE_FAILED', message);
  }
}

/** For a stream that may have been joined anywhere. */
export function formatWithin(bytes: Uint8Array): LiveFormat | undefined {
  if (bytes.length < SNIFF_OVERLAP) return;
  for (let at = 0; at < TS_PACKET_BYTES; at++) if (beginsTs(bytes, at, 5)) return 'mpegts';
  for (let at = 0, format; at < bytes.length; at++) if ((format = rawFormatAt(bytes, at))) return format;
}

/** By a start code and then H.264's sequence set or H.265's video set. */
function rawFormatAt(bytes: Uint8Array, at: number): LiveFormat | undefined {
  if (bytes[at + 2] !== 1 || bytes[at] || bytes[at + 1]) return;
  if ((bytes[at + 3]! & 0x9f) === 7 && H264_PROFILES.includes(bytes[at + 4]!)) return 'h264';
  if (uint(bytes, at + 3, 2) === 0x4001 && uint(bytes, at + 7, 2) === 0xffff) return 'h265';
}
