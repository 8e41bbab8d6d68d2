// Makes the key frames by which Framepipe learns how a browser converts each codec.
// Usage: node scripts/make-probe-packets.mjs (needs ffmpeg with libx264, libx265, libvpx and libaom)
import { writeFileSync } from 'node:fs';
import { format, resolveConfig } from 'prettier';
import { ffmpeg } from '../test/support/ffmpeg.js';

const FILE = 'src/media/webcodecs/probe-packets.ts';
const YUV = [120, 180, 190];
const IVF_HEADERS = 44;
const TAGS = [
  '-color_primaries',
  'bt709',
  '-color_trc',
  'bt709',
  '-colorspace',
  'bt709',
  '-color_range',
  'tv',
];

const ENCODERS = {
  avc: [
    '-c:v',
    'libx264',
    '-profile:v',
    'main',
    '-qp',
    '12',
    '-bsf:v',
    'filter_units=remove_types=6',
    'out.h264',
  ],
  hevc: ['-c:v', 'libx265', '-x265-params', 'qp=8:info=0:log-level=0:wpp=0', 'out.hevc'],
  vp8: ['-c:v', 'libvpx', '-qmin', '2', '-qmax', '2', '-crf', '2', 'out.ivf'],
  vp9: ['-c:v', 'libvpx-vp9', '-crf', '2', '-b:v', '0', 'out.ivf'],
  av1: ['-c:v', 'libaom-av1', '-cpu-used', '8', '-crf', '2', 'out.ivf'],
};

function packetOf(encoder, [width, height]) {
  const planes = Buffer.concat(
    YUV.map((level, plane) => Buffer.alloc((width * height) / (plane ? 4 : 1), level)),
  );
  const input = ['-f', 'rawvideo', '-pix_fmt', 'yuv420p', '-s', `${width}x${height}`, ...TAGS, '-i', '-'];
  const file = ffmpeg([[...input, ...TAGS, ...encoder]], planes);
  return file.subarray(encoder.includes('out.ivf') ? IVF_HEADERS : 0).toString('base64');
}

const rows = Object.entries(ENCODERS).map(
  ([codec, encoder]) =>
    `${codec}: ['${packetOf(encoder, [640, 360])}', '${packetOf(encoder, [1280, 720])}'],`,
);
const source = `// Written by scripts/make-probe-packets.mjs.

/** For each codec, a key frame of \`PROBE_YUV\` at 640×360 and one at 1280×720, tagged BT.709 and limited. In base64. */
export const PROBE_PACKETS = {\n${rows.join('\n')}\n} as const;
`;
writeFileSync(FILE, await format(source, { ...(await resolveConfig(FILE)), filepath: FILE }));
