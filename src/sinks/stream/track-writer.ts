import { resizeCanvas } from '../../core/canvas.js';
import { FramepipeError } from '../../core/errors.js';

declare const MediaStreamTrackGenerator:
  (new (init: { kind: 'video' }) => MediaStreamTrack & { writable: WritableStream<VideoFrame> }) | undefined;

/** A video track that carries just the pictures that it is given. */
export interface TrackWriter {
  readonly track: MediaStreamTrack;
  /** `timestamp` is in microseconds. */
  write(picture: OffscreenCanvas, timestamp: number): void;
  /** Ends the track. A generator's clones end with it, but a canvas's cannot be reached. */
  close(): void;
}

export function createTrackWriter(): TrackWriter {
  if (typeof MediaStreamTrackGenerator !== 'undefined') {
    const track = new MediaStreamTrackGenerator({ kind: 'video' });
    const frames = track.writable.getWriter();
    // Both reject once the application has stopped the track.
    return {
      track,
      write(picture, timestamp) {
        const frame = new VideoFrame(picture, { timestamp, alpha: 'discard' });
        frames.write(frame).catch(() => frame.close());
      },
      close() {
        frames.close().catch(() => undefined);
        track.stop();
      },
    };
  }
  if (typeof document === 'undefined')
    throw new FramepipeError(
      'UNSUPPORTED',
      'There are no media streams here. Use a browser page, or a FrameSink.',
    );

  const canvas = document.createElement('canvas');
  const copy = canvas.getContext('2d', { alpha: false })!;
  // Left to notice changes by itself, WebKitGTK sends blank frames.
  const stream = canvas.captureStream(0);
  const track = stream.getVideoTracks()[0]!;
  // Firefox has the method on the stream.
  const shutter = ('requestFrame' in track ? track : stream) as CanvasCaptureMediaStreamTrack;
  return {
    track,
    write(picture) {
      resizeCanvas(canvas, [picture.width, picture.height]);
      copy.drawImage(picture, 0, 0);
      shutter.requestFrame();
    },
    close: () => track.stop(),
  };
}
