import { createCanvas2D, resizeCanvas } from '../../base/canvas.js';
import { drawableInit } from './drawables.js';
import type { DecodedFrame } from './decoded-frame.js';
import type { FrameOptions } from './frame-init.js';

/** Calls back, with the frame's time, whenever a `<video>` has a new frame. */
export function watchFrames(
  video: HTMLVideoElement,
  signal: AbortSignal,
  onFrame: (time: number) => void,
): void {
  let request = video.requestVideoFrameCallback(function next(_, { mediaTime }) {
    request = video.requestVideoFrameCallback(next);
    // A live stream's frames need have no time of their own.
    onFrame(!mediaTime && video.duration === Infinity ? video.currentTime : mediaTime);
  });
  signal.addEventListener('abort', () => video.cancelVideoFrameCallback(request));
  // A hidden page is told of no frames, but is still told now and then that time has passed.
  video.addEventListener('timeupdate', () => document.hidden && onFrame(video.currentTime), { signal });
}

/** Copies a `<video>`'s frame through a 2D canvas. Uploaded directly, its rotation and alpha differ by browser. */
export class VideoPainter {
  private readonly painter = createCanvas2D([1, 1]);

  /** The result holds until the next call. */
  paint(video: HTMLVideoElement, options: FrameOptions = {}): DecodedFrame & { pixels: OffscreenCanvas } {
    const { painter } = this;
    resizeCanvas(painter.canvas, [video.videoWidth, video.videoHeight]);
    painter.globalCompositeOperation = 'copy';
    painter.drawImage(video, 0, 0, video.videoWidth, video.videoHeight);
    return { init: drawableInit(painter.canvas, options), pixels: painter.canvas, close: () => {} };
  }
}
