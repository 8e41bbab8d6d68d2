import { isCanvas, type AnyCanvas } from '../../base/canvas.js';
import { coded } from '../../base/errors.js';
import type { DecodedFrame } from '../../media/frames/decoded-frame.js';
import { ElementImporter } from '../../media/frames/element-importer.js';
import { FrameImporter } from '../../media/frames/frame-importer.js';
import type { Uploading } from '../../media/frames/upload-target.js';
import { watchPresented } from '../../media/frames/video-element.js';
import { tickWhileHidden } from '../../media/time/ticker.js';

declare const MediaStreamTrackProcessor:
  | (new (init: { track: MediaStreamTrack; maxBufferSize: number }) => {
      readable: ReadableStream<VideoFrame>;
    })
  | undefined;

export interface TrackFrame extends DecodedFrame {
  /** The frame as the browser gave it. Getting a `<video>`'s may cost a readback. */
  image(): VideoFrame | AnyCanvas;
  /** In microseconds, on the track's own clock. */
  readonly timestamp: number;
}

/**
 * A track's frames, until it ends or `signal` aborts. Those that come while the caller is busy are skipped.
 * Sizes are the frames' own, never the track's settings, which lag behind a turning phone.
 */
export function framesOf(
  track: MediaStreamTrack,
  uploading: Uploading,
  signal: AbortSignal,
): AsyncGenerator<TrackFrame, void> {
  const readable = readableOf(track);
  return readable
    ? framesIn(readable, uploading, signal)
    : playedFrames(track, new ElementImporter(uploading.target), signal);
}

/** A track's frames as a stream, which a worker can be given, where the browser has such a thing. */
export function readableOf(track: MediaStreamTrack): ReadableStream<VideoFrame> | undefined {
  if (typeof MediaStreamTrackProcessor !== 'undefined')
    return new MediaStreamTrackProcessor({ track, maxBufferSize: 1 }).readable;
}

export function framesIn(
  readable: ReadableStream<VideoFrame>,
  uploading: Uploading,
  signal: AbortSignal,
): AsyncGenerator<TrackFrame, void> {
  const reader = readable.getReader();
  // A camera has few buffers, and stalls while a forgotten reader sits on one.
  signal.addEventListener('abort', () => void reader.cancel().catch(() => undefined));
  return processedFrames(reader, new FrameImporter(uploading, 'track'));
}

/** These come on no timer, so they keep coming in a hidden tab. */
async function* processedFrames(
  reader: ReadableStreamDefaultReader<VideoFrame>,
  importer: FrameImporter,
): AsyncGenerator<TrackFrame, void> {
  for (let next; (next = (await reader.read()).value);) {
    const image = next;
    const frame = await importer.take(image, {}).catch((error: unknown) => {
      image.close();
      throw error;
    });
    let isOpen = true;
    const close = (): void => {
      if (isOpen) frame.close();
      isOpen = false;
      image.close();
    };
    yield { ...frame, image: () => image, timestamp: image.timestamp, close };
  }
}

async function* playedFrames(
  track: MediaStreamTrack,
  importer: ElementImporter,
  signal: AbortSignal,
): AsyncGenerator<TrackFrame, void> {
  const video = Object.assign(document.createElement('video'), { muted: true, playsInline: true });
  video.srcObject = new MediaStream([track]);
  let wake: (time?: number) => void = () => undefined;
  // The track is silent when it is stopped, and the element need not speak before it has a picture.
  for (const target of [track, video]) target.addEventListener('ended', () => wake(), { signal });
  signal.addEventListener('abort', () => {
    video.srcObject = null;
    wake();
  });
  watchPresented(video, signal, (_, now) => wake(now));
  tickWhileHidden(track.getSettings().frameRate || 30, signal, () => wake(performance.now()));
  let refusal: Error | undefined;
  // It also rejects if the track ends, or the connection closes, first.
  video.play().catch((error: Error) => {
    if (error.name === 'NotAllowedError') refusal = error;
    wake();
  });
  while (!signal.aborted && track.readyState === 'live') {
    const time = await new Promise<number | undefined>((resolve) => (wake = resolve));
    if (refusal)
      throw coded(
        refusal,
        'PLAYBACK_BLOCKED',
        'The browser refused to play the track. Try again in a click or tap handler.',
      );
    if (time === undefined) return;
    // A tick may come before the first picture, and WebKit announces an empty frame as a track ends.
    if (!video.videoWidth || (document.hidden && video.readyState < video.HAVE_CURRENT_DATA)) continue;
    const frame = importer.take(video);
    const image = (): AnyCanvas => (isCanvas(frame.pixels) ? frame.pixels : importer.paint(video));
    yield { ...frame, image, timestamp: Math.round(time * 1e3) };
  }
}
