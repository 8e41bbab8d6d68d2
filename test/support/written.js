// What ffmpeg's own tools make of a movie that we wrote. For tests in Node.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { splitFrames } from './clips.js';
import { EVERY_FRAME, RGBA_OUTPUT, SOUND_OUTPUT } from './ffmpeg-args.js';

/** A folder that lasts for one test. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'framepipe-'));
  // A browser's other processes may write to its profile for a moment after it has exited.
  onTestFinished(() => rm(folder, { recursive: true, maxRetries: 10 }));
  return folder;
}

/** Saves a Blob or bytes, and gives the path. */
export async function saved(...parts) {
  const path = join(scratchFolder(), 'movie');
  writeFileSync(path, Buffer.from(await new Blob(parts).arrayBuffer()));
  return path;
}

export function probe(path) {
  const args = [
    '-v',
    'error',
    '-of',
    'json',
    '-count_frames',
    '-show_streams',
    '-show_format',
    '-show_packets',
  ];
  const { streams, format, packets } = JSON.parse(
    execFileSync('ffprobe', [...args, path], { maxBuffer: 2 ** 26 }),
  );
  const [video, audio] = ['video', 'audio'].map((kind) =>
    streams.find((stream) => stream.codec_type === kind),
  );
  return {
    video,
    audio,
    format: format.format_name,
    duration: Number(format.duration),
    frames: Number(video.nb_read_frames),
    /** In the order in which they are stored. */
    times: packets.filter((packet) => packet.codec_type === 'video').map((packet) => Number(packet.pts_time)),
  };
}

function decode(path, args) {
  return execFileSync('ffmpeg', ['-v', 'error', '-i', path, ...args, '-'], { maxBuffer: 2 ** 28 });
}

export function decodeFrames(path) {
  const { width, height } = probe(path).video;
  const bytes = decode(path, [...EVERY_FRAME, ...RGBA_OUTPUT]);
  return splitFrames(bytes, { width, height });
}

/** Mono, at 8000 samples a second, from time 0. */
export function decodeSound(path) {
  const bytes = decode(path, SOUND_OUTPUT);
  return new Float32Array(new Uint8Array(bytes).buffer);
}
