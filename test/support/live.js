// Tracks whose every frame a test supplies, and the reading of tracks. For tests in the browser.
import { onTestFinished, vi } from 'vitest';
import { splitFrames } from './clips.js';
import { ffmpeg, pixelsOf } from './page.js';
import { connectPeers } from './peers.js';

/** A video track that carries what `send` is given. */
export function scriptedTrack() {
  const track = new MediaStreamTrackGenerator({ kind: 'video' });
  const writer = track.writable.getWriter();
  onTestFinished(() => track.stop());
  const send = ({ width, height, data }, timestamp, init) =>
    writer.write(
      new VideoFrame(data, { format: 'RGBA', codedWidth: width, codedHeight: height, timestamp, ...init }),
    );
  return { track, send, end: () => writer.close() };
}

/** The frames of a track so far, as images with their timestamps. */
export function collect(track) {
  const frames = [];
  const reader = new Processor({ track, maxBufferSize: 1000 }).readable.getReader();
  onTestFinished(() => reader.cancel());
  void (async () => {
    for (let frame; (frame = (await reader.read()).value); frame.close()) {
      const bitmap = await createImageBitmap(frame);
      frames.push(Object.assign(pixelsOf(bitmap), { timestamp: frame.timestamp }));
      bitmap.close();
    }
  })();
  return frames;
}

const Processor = MediaStreamTrackProcessor;

/** Sends a track through a call to this same page, and gives the track that arrives. */
export async function loopback(track) {
  const { arrived, close } = await connectPeers(track);
  onTestFinished(close);
  return arrived;
}

/** Makes the page look, for one test, like a browser that lacks these globals. */
export function without(...names) {
  for (const name of names) vi.stubGlobal(name, undefined);
  onTestFinished(() => vi.unstubAllGlobals());
}

export function spyOn(object, method) {
  const spy = vi.spyOn(object, method);
  onTestFinished(() => spy.mockRestore());
  return spy;
}

/** Stops `performance.now` for one test. Set `seconds` to move it. */
export function manualClock() {
  const clock = { seconds: 1000 };
  spyOn(performance, 'now').mockImplementation(() => clock.seconds * 1e3);
  return clock;
}

export function until(condition) {
  return vi.waitUntil(condition, { timeout: 30_000, interval: 10 });
}

/** ffmpeg's decode of a movie that we wrote. `rate` puts its frames on that grid. */
export async function decodeFrames(blob, [width, height], rate) {
  const timing = rate ? ['-vf', `fps=${rate}`] : ['-vf', 'setpts=N/TB', '-vsync', 'passthrough'];
  const output = [
    '-sws_flags',
    'accurate_rnd+full_chroma_int',
    '-f',
    'rawvideo',
    '-pix_fmt',
    'rgba',
    'out.rgba',
  ];
  const bytes = await ffmpeg([['-i', '-', ...timing, ...output]], await blob.arrayBuffer());
  return splitFrames(bytes, { width, height });
}

/** Mono, at 8000 samples a second, from time 0. */
export async function decodeSound(blob) {
  const args = ['-i', '-', '-af', 'aresample=8000:async=1:first_pts=0', '-ac', '1', '-f', 'f32le', 'out.pcm'];
  return new Float32Array((await ffmpeg([args], await blob.arrayBuffer())).buffer);
}
