// Tracks whose every frame a test supplies, and the reading of tracks. For tests in the browser.
import { onTestFinished } from 'vitest';
import { splitFrames } from './clips.js';
import { maxDifference } from './compare.js';
import { EVERY_FRAME, RGBA_OUTPUT, SOUND_OUTPUT } from './ffmpeg-args.js';
import { canvasWith, createCanvas, ffmpeg, pixelsOf } from './page.js';
import { connectPeers } from './peers.js';
import { event, nextTask, until } from './waiting.js';

const { MediaStreamTrackGenerator: Generator, MediaStreamTrackProcessor: Processor } = globalThis;

/** Without these, tracks go through a canvas and a `<video>`, which keep no timestamps and may skip or repeat a frame. */
export const hasFrameStreams = !!(Generator && Processor);
export const NO_FRAME_STREAMS = 'There is no MediaStreamTrackGenerator or MediaStreamTrackProcessor.';

/**
 * A video track that carries what `send` is given. `sendUntil` repeats the frame, if it could have been missed, until
 * a promise settles. `show` resolves once a camera has it.
 */
export function scriptedTrack() {
  const { track, send, end } = hasFrameStreams ? generatedTrack() : canvasTrack();
  onTestFinished(() => track.stop());
  async function sendUntil(done, ...frame) {
    const timer = hasFrameStreams || setInterval(() => send(...frame), 250);
    const [result] = await Promise.all([done, send(...frame)]).finally(() => clearInterval(timer));
    return result;
  }
  async function arrival(camera, sent) {
    for (;;) {
      const { image } = await event(camera, 'frame');
      if (hasFrameStreams || (image.width === sent.width && !maxDifference(pixelsOf(image), sent))) return;
    }
  }
  const show = (camera, ...frame) => sendUntil(arrival(camera, frame[0]), ...frame);
  return { track, send, sendUntil, show, end };
}

function generatedTrack() {
  const track = new Generator({ kind: 'video' });
  const writer = track.writable.getWriter();
  const send = ({ width, height, data }, timestamp, init) =>
    writer.write(
      new VideoFrame(data, { format: 'RGBA', codedWidth: width, codedHeight: height, timestamp, ...init }),
    );
  return { track, send, end: () => writer.close() };
}

function canvasTrack() {
  const canvas = createCanvas(1, 1);
  const pen = canvas.getContext('2d');
  const stream = canvas.captureStream(0);
  const [track] = stream.getTracks();
  function send(image) {
    Object.assign(canvas, { width: image.width, height: image.height });
    pen.drawImage(canvasWith(image), 0, 0);
    (track.requestFrame ? track : stream).requestFrame();
  }
  return { track, send, end: () => track.stop() };
}

/** The frames of a track so far, as images with their timestamps. */
export function collect(track) {
  if (!hasFrameStreams) return watch(track);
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

function watch(track) {
  const frames = [];
  const srcObject = new MediaStream([track]);
  const video = Object.assign(document.createElement('video'), { muted: true, autoplay: true, srcObject });
  onTestFinished(() => void (video.srcObject = null));
  video.play().catch(() => {});
  video.requestVideoFrameCallback(function next(now) {
    video.requestVideoFrameCallback(next);
    Object.assign(video, { width: video.videoWidth, height: video.videoHeight });
    if (video.width) frames.push(Object.assign(pixelsOf(video), { timestamp: now * 1e3 }));
  });
  return frames;
}

/** Waits for what a sink sends. A `<video>` that is still starting misses frames, so it is sent them again. */
export async function untilSent(sink, condition) {
  if (hasFrameStreams) return until(condition);
  for (await nextTask(250); !condition() && !sink.disposed; await nextTask(250)) sink.invalidate();
}

/** Whether this is the dark green ground of Chromium's made-up camera. Other browsers' have no fixed colour. */
export const hasGreenGround = (camera) => camera.track.label.startsWith('fake_device');

/** Sends a track through a call to this same page, and gives the track that arrives. */
export async function loopback(track) {
  const { arrived, close } = await connectPeers(track);
  onTestFinished(close);
  return arrived;
}

/** ffmpeg's decode of a movie that we wrote. `rate` puts its frames on that grid. */
export async function decodeFrames(blob, [width, height], rate) {
  const timing = rate ? ['-vf', `fps=${rate}`] : EVERY_FRAME;
  const bytes = await ffmpeg([['-i', '-', ...timing, ...RGBA_OUTPUT, 'out.rgba']], await blob.arrayBuffer());
  return splitFrames(bytes, { width, height });
}

/** Mono, at 8000 samples a second, from time 0. */
export async function decodeSound(blob) {
  const args = ['-i', '-', ...SOUND_OUTPUT, 'out.pcm'];
  return new Float32Array((await ffmpeg([args], await blob.arrayBuffer())).buffer);
}
