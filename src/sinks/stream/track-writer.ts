import { createCanvas2D, resizeCanvas, type AnyCanvas } from '../../base/canvas.js';
import { FramepipeError } from '../../base/errors.js';
import type { RawFrame, RawSettings } from '../../readback/raw-frames.js';

declare const MediaStreamTrackGenerator: (new (init: { kind: 'video' }) => Generator) | undefined;

/** BT.601 is what a peer assumes if no tags reach it. */
const VIDEO = { format: 'I420', matrix: 'smpte170m', fullRange: false } as const;

/** The colours are sRGB's still, so that the browser converts nothing but the matrix. */
const TAGS = {
  matrix: VIDEO.matrix,
  fullRange: VIDEO.fullRange,
  primaries: 'bt709',
  transfer: 'iec61966-2-1',
} as const;

/** Sends on just the pictures that it is given. Timestamps are in microseconds. */
export interface FrameWriter {
  /** How it wants its raw frames. */
  readonly coding: Pick<RawSettings, 'format' | 'matrix' | 'fullRange'>;
  /** An opaque 2D canvas, for pictures that stay on the GPU. */
  readonly canvas: AnyCanvas;
  /** It takes the frame's bytes. */
  write(frame: RawFrame, timestamp: number): void;
  /** Sends what is on `canvas`. */
  writeCanvas(timestamp: number): void;
  /** Sends the last picture again, if there was one and the writer was made to keep it. */
  repeat(timestamp: number): void;
  /** Ends the track. A generator's clones end with it, but a canvas's cannot be reached. */
  close(): void;
}

export interface TrackWriter extends FrameWriter {
  readonly track: MediaStreamTrack;
}

type Generator = MediaStreamTrack & { writable: WritableStream<VideoFrame> };

/** A track that is written as a stream of frames, where the browser has such a thing. */
export function createGenerator(): Generator | undefined {
  if (typeof MediaStreamTrackGenerator !== 'undefined')
    return new MediaStreamTrackGenerator({ kind: 'video' });
}

export function createTrackWriter(keepsLast: boolean): TrackWriter {
  const track = createGenerator();
  if (track) {
    const writer = writerTo(track.writable, keepsLast);
    return { ...writer, track, close: () => (writer.close(), track.stop()) };
  }
  if (typeof document !== 'undefined') return capturing(document.createElement('canvas'));
  throw new FramepipeError(
    'UNSUPPORTED',
    'There are no media streams here. Use a browser page, or a FrameSink.',
  );
}

export function writerTo(writable: WritableStream<VideoFrame>, keepsLast: boolean): FrameWriter {
  const frames = writable.getWriter();
  const { canvas } = createCanvas2D([1, 1], { alpha: false });
  // A frame that is made from another keeps that one's timestamp in Chromium's tracks, and WebRTC drops it.
  let last: ((timestamp: number) => VideoFrame) | undefined;
  function send(make: (timestamp: number) => VideoFrame, timestamp: number): void {
    const frame = make(timestamp);
    if (keepsLast) last = make;
    // This and `close` reject once the application has stopped the track.
    frames.write(frame).catch(() => frame.close());
  }
  return {
    canvas,
    coding: VIDEO,
    write({ data, ...shape }, at) {
      const init = { ...shape, colorSpace: TAGS, transfer: keepsLast ? [] : [data.buffer] };
      send((timestamp) => new VideoFrame(data, { ...init, timestamp }), at);
    },
    writeCanvas: (at) => send((timestamp) => new VideoFrame(canvas, { timestamp, alpha: 'discard' }), at),
    repeat: (at) => last && send(last, at),
    close() {
      last = undefined;
      frames.close().catch(() => undefined);
    },
  };
}

function capturing(canvas: HTMLCanvasElement): TrackWriter {
  const painter = canvas.getContext('2d', { alpha: false })!;
  // Left to notice changes by itself, WebKitGTK sends blank frames.
  const stream = canvas.captureStream(0);
  const track = stream.getVideoTracks()[0]!;
  // Firefox has the method on the stream.
  const shutter = ('requestFrame' in track ? track : stream) as CanvasCaptureMediaStreamTrack;
  let hasPicture = false;
  function send(): void {
    hasPicture = true;
    shutter.requestFrame();
  }
  return {
    track,
    canvas,
    coding: { ...VIDEO, format: 'RGBA' },
    write({ data, codedWidth, codedHeight }) {
      resizeCanvas(canvas, [codedWidth, codedHeight]);
      painter.putImageData(new ImageData(new Uint8ClampedArray(data.buffer), codedWidth), 0, 0);
      send();
    },
    writeCanvas: send,
    repeat() {
      if (!hasPicture) return;
      // A canvas is captured only once something has been drawn on it.
      painter.drawImage(canvas, 0, 0);
      send();
    },
    close: () => track.stop(),
  };
}
