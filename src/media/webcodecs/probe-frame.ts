// A frame of a known colour, in a stream's codec, at about its size and under its tags.
import { isSubsampled, type StreamFormat } from '../decode/stream.js';
import type { ColorSpace } from '../frames/frame-init.js';
import { PROBE_PACKETS } from './probe-packets.js';

type Family = keyof typeof PROBE_PACKETS;

/** How a stream's codec string starts, and the probe's own. */
const CODECS: Record<Family, readonly [RegExp, string]> = {
  avc: [/^avc/, 'avc1.4d401f'],
  hevc: [/^(hev|hvc)/, 'hev1.1.6.L93.B0'],
  vp8: [/^vp8/, 'vp8'],
  vp9: [/^vp09/, 'vp09.00.31.08'],
  av1: [/^av01/, 'av01.0.05M.08'],
};

/** H.273's numbers. The three kinds of tag agree wherever they share a name. */
const CODES: Partial<Record<string, number>> = {
  ...{ bt709: 1, bt470bg: 5, smpte170m: 6, 'bt2020-ncl': 9, bt2020: 9, smpte432: 12 },
  ...{ 'iec61966-2-1': 13, pq: 16, hlg: 18 },
};
const UNSPECIFIED = 2;
const VP9_CODES: Partial<Record<string, number>> = { bt470bg: 1, bt709: 2, smpte170m: 3, 'bt2020-ncl': 5 };

export interface ProbeFrame {
  readonly family: Family;
  readonly config: { readonly codec: string; readonly codedWidth: number; readonly codedHeight: number };
  readonly data: Uint8Array;
}

/** There is none for a codec that we do not know. */
export function probeLike(format: StreamFormat): ProbeFrame | undefined {
  const { codec, codedHeight = 0 } = format.config;
  const family = (Object.keys(CODECS) as Family[]).find((name) => CODECS[name][0].test(codec));
  if (!family) return;
  const isHd = codedHeight >= 720;
  return {
    family,
    config: {
      codec: probeCodec(family, format),
      codedWidth: isHd ? 1280 : 640,
      codedHeight: isHd ? 720 : 360,
    },
    data: tagged(family, atob(PROBE_PACKETS[family][isHd ? 1 : 0]), format.tags),
  };
}

/** VP9's and AV1's names may go on to give tags, and a decoder may go by those. */
function probeCodec(family: Family, format: StreamFormat): string {
  const hasTags = (family === 'vp9' || family === 'av1') && isSubsampled(format);
  return [CODECS[family][1], ...(hasTags ? format.config.codec.split('.').slice(4) : [])].join('.');
}

/** A probe's bytes, with these tags in place of its own. */
function tagged(
  family: Family,
  packet: string,
  { primaries, transfer, matrix, fullRange }: ColorSpace,
): Uint8Array {
  const binary = (value: number, length: number): string => value.toString(2).padStart(length, '0');
  const codes = [primaries, transfer, matrix].map((tag) => binary(CODES[tag!] ?? UNSPECIFIED, 8)).join('');
  const own = binary(1, 8).repeat(3);
  const range = fullRange ? '1' : '0';
  const bits = [...packet].map((letter) => binary(letter.charCodeAt(0), 8)).join('');
  // In H.264 and H.265 the range comes before a flag that says that the rest follows.
  const inVui = bits.replace(`01${own}`, `${range}1${codes}`);
  const changed = {
    avc: inVui,
    hevc: inVui,
    vp8: bits,
    vp9: bits.slice(0, 32) + binary(VP9_CODES[matrix!] ?? 0, 3) + range + bits.slice(36),
    av1: bits.replace(`${own}0`, codes + range),
  }[family];
  return Uint8Array.from(changed.match(/.{8}/g)!, (byte) => parseInt(byte, 2));
}
