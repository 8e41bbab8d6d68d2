import { resizeCanvas } from '../../base/canvas.js';
import { FramepipeError } from '../../base/errors.js';
import type { RawFrame, RawSettings } from '../../readback/raw-frames.js';

declare const MediaStreamTrackGenerator:
  (new (init: { kind: 'video' }) => MediaStreamTrack & { writable: WritableStream<VideoFrame> }) | undefined;

/** BT.601 is what a peer assumes if no tags reach it. */
const VIDEO = { format: 'I420', matrix: 'smpte170m', fullRange: false } as const;

/** The colours are sRGB's still, so that the browser converts nothing but the matrix. */
const TAGS = {
  matrix: VIDEO.matrix,
  fullRange: VIDEO.fullRange,
  primaries: 'bt709',
  transfer: 'iec61966-2-1',
} as const;

/** A video track that carries just the pictures that it is given. */
export interface TrackWriter {
  readonly track: MediaStreamTrack;
  /** How it wants its frames. */
  readonly coding: Pick<RawSettings, 'format' | 'matrix' | 'fullRange'>;
  /** It takes the frame's bytes. `timestamp` is in microseconds. */
  write(frame: RawFrame, timestamp: number): void;
  /** Sends the last frame again, if the writer was made to keep it. */
  repeat(timestamp: number): void;
  /** Ends the track. A generator's clones end with it, but a canvas's cannot be reached. */
  close(): void;
}

export function createTrackWriter(keepsLast: boolean): TrackWriter {
  if (typeof MediaStreamTrackGenerator !== 'undefined') {
    const track = new MediaStreamTrackGenerator({ kind: 'video' });
    const frames = track.writable.getWriter();
    let last: VideoFrame | undefined;
    // Writing and closing reject once the application has stopped the track.
    const send = (frame: VideoFrame): void => void frames.write(frame).catch(() => frame.close());
    return {
      track,
      // Given a canvas, Chromium would make YUV itself, and take twice as long over it.
      coding: VIDEO,
      write({ data, ...shape }, timestamp) {
        const init = { ...shape, timestamp, colorSpace: TAGS, transfer: [data.buffer] };
        const frame = new VideoFrame(data, init);
        last?.close();
        last = keepsLast ? frame.clone() : undefined;
        send(frame);
      },
      repeat: (timestamp) => last && send(new VideoFrame(last, { timestamp })),
      close() {
        last?.close();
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
  const copy = canvas.getContext('2d', { alpha: false, willReadFrequently: true })!;
  // Left to notice changes by itself, WebKitGTK sends blank frames.
  const stream = canvas.captureStream(0);
  const track = stream.getVideoTracks()[0]!;
  // Firefox has the method on the stream.
  const shutter = ('requestFrame' in track ? track : stream) as CanvasCaptureMediaStreamTrack;
  return {
    track,
    coding: { ...VIDEO, format: 'RGBA' },
    write({ data, codedWidth, codedHeight }) {
      resizeCanvas(canvas, [codedWidth, codedHeight]);
      copy.putImageData(new ImageData(new Uint8ClampedArray(data.buffer), codedWidth), 0, 0);
      shutter.requestFrame();
    },
    repeat() {
      // A canvas that has not been drawn on gives no frame.
      copy.putImageData(copy.getImageData(0, 0, 1, 1), 0, 0);
      shutter.requestFrame();
    },
    close: () => track.stop(),
  };
}
