// Makes the clips of colour bars that the site's device check decodes.
// Usage: node scripts/make-check-clips.mjs (needs ffmpeg with libx264, libx265, libvpx and libaom)
import { mkdirSync, writeFileSync } from 'node:fs';
import { runnerImport } from 'vite';
import { ffmpeg } from '../test/support/ffmpeg.js';

const { ALPHAS, BARS, planesOf } = (await runnerImport('./docs/.vitepress/demos/device-check/bars.ts'))
  .module;
const FOLDER = 'docs/public/samples/check';
const FRAMES = 10;
// Small pictures may not go to the hardware.
const [SD, HD] = [
  [640, 360],
  [1280, 720],
];
const BT601 = { matrix: 'smpte170m', fullRange: false };
const BT709 = { matrix: 'bt709', fullRange: false };

const H264 = ['-c:v', 'libx264', '-qp', '8'];
const H265 = ['-c:v', 'libx265', '-x265-params', 'qp=8:info=0:log-level=0', '-tag:v', 'hvc1'];
const VP9 = ['-c:v', 'libvpx-vp9', '-crf', '2', '-b:v', '0'];
const AV1 = ['-c:v', 'libaom-av1', '-cpu-used', '8', '-crf', '2'];

const tagsOf = ({ matrix, fullRange }) => [
  ...['-colorspace', matrix, '-color_primaries', 'bt709', '-color_trc', 'bt709'],
  ...['-color_range', fullRange ? 'pc' : 'tv'],
];

function write(name, codec, size, coding, { colors = BARS, tags = tagsOf(coding) } = {}) {
  const frame = Uint8Array.from(planesOf(colors, size, coding), Math.round);
  const input = [
    '-f',
    'rawvideo',
    '-pix_fmt',
    'yuv420p',
    '-s',
    size.join('x'),
    '-r',
    '30',
    ...tags,
    '-i',
    '-',
  ];
  const raw = Buffer.concat(Array(FRAMES).fill(frame));
  writeFileSync(
    `${FOLDER}/${name}`,
    ffmpeg([[...input, ...codec, ...tags, '-fflags', '+bitexact', name]], raw),
  );
}

mkdirSync(FOLDER, { recursive: true });
write('h264.mp4', H264, HD, BT709);
write('h264-untagged.mp4', H264, SD, BT601, { tags: [] });
write('h264-full.mp4', H264, HD, { ...BT601, fullRange: true });
write('h265.mp4', H265, HD, BT709);
write('vp9-untagged.webm', VP9, SD, BT601, { tags: [] });
write('av1.mp4', AV1, HD, BT709);
// As the vendors' tools write them: premultiplied, untagged, and BT.601 at any size.
const packed = [
  ...BARS.map((color, bar) => color.map((level) => (level * ALPHAS[bar]) / 255)),
  ...ALPHAS.map((alpha) => [alpha, alpha, alpha]),
];
write('gift.mp4', H264, HD, BT601, { colors: packed, tags: [] });
