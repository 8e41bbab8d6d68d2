// Live streams whose frames say which they are, and which beep with each frame whose number ends a second's tenth.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { ffmpeg } from './ffmpeg.js';

export const RATE = 25;
/** In seconds: when in each second the beep begins. */
export const BEEP_AT = 0.4;

export const VIDEO = {
  h264: ['-c:v', 'libx264', '-preset', 'veryfast', '-bf', '2', '-sc_threshold', '0'],
  h265: ['-c:v', 'libx265', '-preset', 'ultrafast', '-x265-params', 'log-level=none:bframes=2:scenecut=0'],
};
export const SOUND = {
  aac: ['-c:a', 'aac', '-ar', '48000'],
  mp3: ['-c:a', 'libmp3lame', '-ar', '44100'],
  opus: ['-c:a', 'libopus', '-ar', '48000'],
  alaw: ['-c:a', 'pcm_alaw', '-ar', '8000'],
  ulaw: ['-c:a', 'pcm_mulaw', '-ar', '8000'],
};
export const CONTAINER = {
  flv: ['-f', 'flv', '-flvflags', 'no_duration_filesize'],
  mpegts: ['-f', 'mpegts', '-muxdelay', '0.1'],
  fmp4: ['-f', 'mp4', '-movflags', 'empty_moov+delay_moov+skip_trailer', '-frag_duration', '200000'],
  h264: ['-an', '-f', 'h264'],
  h265: ['-an', '-f', 'hevc'],
};

/** As `numbered` draws them, from frame `first` on. */
export const numberedInput = (size = '64x48', first = 0, rate = RATE) => [
  ...['-f', 'lavfi', '-i'],
  `color=s=16x2:r=${rate},format=gray,geq='255*mod(floor((N+${first})/pow(2,X)),2)',scale=${size}:flags=neighbor,setsar=1,format=yuv420p`,
];
export const BEEPS = [
  ...['-f', 'lavfi', '-i'],
  `aevalsrc='0.5*sin(2*PI*1000*t)*between(mod(t,1),${BEEP_AT},${BEEP_AT + 0.1})':s=48000`,
];

const made = new Map();

/** A whole stream's bytes. `container` and `options` are ffmpeg's for the output. */
export function streamOf({ format = 'flv', video = 'h264', sound, seconds = 40, ...more } = {}) {
  const { size, first, color, gop = RATE, options = [], container = CONTAINER[format] } = more;
  const args = [
    ...(color ? ['-f', 'lavfi', '-i', `color=${color}:s=64x64:r=${RATE}`] : numberedInput(size, first)),
    ...(sound ? [...BEEPS, ...SOUND[sound]] : []),
    ...[...VIDEO[video], '-g', String(gop), '-t', String(seconds), ...options, ...container, 'out'],
  ];
  if (!made.has(String(args))) made.set(String(args), ffmpeg([args]));
  return made.get(String(args));
}

const fixture = (name) => readFileSync(new URL(`../fixtures/live/${name}`, import.meta.url));

/** What ffprobe finds in a stream. */
export function packetsOf(bytes) {
  const args = '-v error -show_entries packet=codec_type,pts_time,dts_time,pos,flags,size -of json -';
  return JSON.parse(execFileSync('ffprobe', args.split(' '), { input: bytes, maxBuffer: 2 ** 28 })).packets;
}

/** Cuts a stream before each picture. A piece's `time` is when a live sender would have had it. */
export function piecesOf(bytes) {
  const pictures = packetsOf(bytes).filter(({ codec_type }) => codec_type === 'video');
  return pictures.map(({ pos, flags }, index) => ({
    time: index / RATE,
    isKey: flags.includes('K'),
    bytes: bytes.subarray(index && Number(pos), Number(pictures[index + 1]?.pos ?? bytes.length)),
  }));
}

export const FLV_HEADER = Buffer.from('464c5601050000000900000000', 'hex');

/** Times are in milliseconds. */
export function tagsOf(flv) {
  const tags = [];
  for (let at = FLV_HEADER.length, size; at < flv.length; at += size + 15) {
    size = flv.readUIntBE(at + 1, 3);
    const time = flv.readUIntBE(at + 4, 3) + flv[at + 7] * 2 ** 24;
    tags.push({ type: flv[at], time, body: flv.subarray(at + 11, at + 11 + size) });
  }
  return tags;
}

export function writeTag({ type, time, body }) {
  const tag = Buffer.concat([Buffer.alloc(11), body, Buffer.alloc(4)]);
  tag[0] = type;
  tag.writeUIntBE(body.length, 1, 3);
  tag.writeUIntBE(time % 2 ** 24, 4, 3);
  tag[7] = Math.floor(time / 2 ** 24);
  tag.writeUInt32BE(11 + body.length, 11 + body.length);
  return tag;
}

export const flvOf = (tags) => Buffer.concat([FLV_HEADER, ...tags.map(writeTag)]);

/** An FLV's tags as pieces, each due at its own time. `change` may alter the tags, but not when they are sent. */
export function flvPieces(tags, change = (tag) => tag) {
  const pieces = tags.map((tag) => ({ time: tag.time / 1e3, bytes: writeTag(change(tag)) }));
  return [{ time: 0, bytes: FLV_HEADER }, ...pieces];
}

/** Enhanced FLV's H.265, in the layout of H.264's tags and with codec id 12, as CDNs had it first. */
export function asCodec12({ type, time, body }) {
  if (type !== 9) return { type, time, body };
  const kind = body[0] & 15;
  if (kind === 4) return { type, time, body: Buffer.of(0x5c, 0) };
  const head = [(body[0] & 0x70) | 12, kind === 3 ? 1 : kind, ...(kind === 1 ? [] : [0, 0, 0])];
  return { type, time, body: Buffer.concat([Buffer.from(head), body.subarray(5)]) };
}

/** One of the two-second fixtures, so many times over, with times that run on. Its frames' numbers repeat. */
export function repeated(name, count) {
  const tags = tagsOf(fixture(name));
  const [headers, frames] = [
    tags.slice(
      0,
      tags.findIndex(({ body }) => body[0] === 0x91),
    ),
    [],
  ];
  const soundStart = tags.find(({ type, time }) => type === 8 && time).time;
  const lap = tags.slice(headers.length).filter(({ type, time }) => type === 9 || time < soundStart + 1990);
  for (let index = 0; index < count; index++)
    frames.push(...lap.map((tag) => ({ ...tag, time: tag.time + index * 2000 })));
  return [...headers, ...frames.sort((a, b) => a.time - b.time)];
}
