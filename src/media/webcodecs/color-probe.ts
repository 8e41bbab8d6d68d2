import { withinTime } from '../../base/abort.js';
import type { Size } from '../../base/geometry.js';
import { isSubsampled, type StreamFormat } from '../decode/stream.js';
import type { ColorSpace, FrameOptions } from '../frames/frame-init.js';
import type { UploadTarget } from '../frames/upload-target.js';
import { conversionGiving, correctionBetween, type YuvConversion } from '../frames/yuv-conversion.js';
import { BrowserDecoder } from './browser-decoder.js';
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

const PATIENCE_MS = 5000;

const probes = new Map<string, Promise<YuvConversion | undefined>>();

/**
 * What to say of a stream's frames that the browser converts, so that they look as their planes would have. No browser
 * says how it converts, and its frames' tags are not what it goes by. So it is given a known colour, in the same codec
 * and under the same tags.
 */
export async function correctionFor(format: StreamFormat, target: UploadTarget): Promise<FrameOptions> {
  const { codec, colorSpace, codedHeight = 0 } = format.config;
  const { matrix, fullRange, primaries, transfer } = colorSpace as ColorSpace & YuvConversion;
  const family = (Object.keys(CODECS) as Family[]).find((name) => CODECS[name][0].test(codec));
  if (!family || matrix === 'rgb') return {};
  // A browser that maps HDR does so from more bits than it would give us.
  const unmanaged = transfer !== 'pq' && transfer !== 'hlg';
  const isHd = codedHeight >= 720;
  const key = JSON.stringify([probeCodec(family, format), isHd, format.tags, colorSpace, target.isGpu]);
  const probing =
    probes.get(key) ??
    decodeProbe(family, isHd, format, (drawable, size) =>
      conversionGiving(target.tryUpload({ drawable, unmanaged }, size)!.data),
    )
      // There may have been no decoder to spare, or no context.
      .catch(() => void probes.delete(key));
  probes.set(key, probing);
  const used = await probing;
  // A browser that did more than apply a matrix has mapped gamut and tones by itself.
  if (!used) return { unmanaged };
  const correction = correctionBetween(used, { matrix, fullRange });
  return { unmanaged, correction, colorSpace: { matrix: used.matrix, primaries, transfer } };
}

/** VP9's and AV1's names may go on to give tags, and a decoder may go by those. */
function probeCodec(family: Family, format: StreamFormat): string {
  const hasTags = (family === 'vp9' || family === 'av1') && isSubsampled(format);
  return [CODECS[family][1], ...(hasTags ? format.config.codec.split('.').slice(4) : [])].join('.');
}

async function decodeProbe<Result>(
  family: Family,
  isHd: boolean,
  format: StreamFormat,
  look: (frame: VideoFrame, size: Size) => Result,
): Promise<Result> {
  const size: Size = isHd ? [1280, 720] : [640, 360];
  const frames: VideoFrame[] = [];
  const decoder = new BrowserDecoder({
    output: (frame) => frames.push(frame as VideoFrame),
    error: () => {},
  });
  try {
    const { colorSpace } = format.config;
    decoder.configure({
      codec: probeCodec(family, format),
      codedWidth: size[0],
      codedHeight: size[1],
      colorSpace,
    });
    const data = tagged(family, atob(PROBE_PACKETS[family][isHd ? 1 : 0]), format.tags);
    await decoder.decode({ type: 'key', timestamp: 0, data });
    await withinTime(PATIENCE_MS, () => decoder.flush());
    return look(frames[0]!, size);
  } finally {
    frames.forEach((frame) => frame.close());
    decoder.close();
  }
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
